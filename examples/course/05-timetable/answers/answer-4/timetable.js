// My timetable
let lessons = [
  { subject: "Math", day: "Monday", start: "09:00", end: "10:00" },
  { subject: "Science", day: "Monday", start: "09:30", end: "10:30" },
  { subject: "English", day: "Friday", start: "11:00", end: "12:00" },
];

// Turn a time into minutes
function getMinutes(time) {
  let parts = time.split(":");
  return Number(parts[0]) * 60 + Number(parts[1]);
}

let totalMinutes = 0;

for (let i = 0; i < lessons.length; i++) {
  let start1 = getMinutes(lessons[i].start);
  let end1 = getMinutes(lessons[i].end);
  totalMinutes = totalMinutes + (end1 - start1);

  // Check the other lessons for a clash
  for (let j = i + 1; j < lessons.length; j++) {
    let start2 = getMinutes(lessons[j].start);
    let end2 = getMinutes(lessons[j].end);

    if (lessons[i].day === lessons[j].day && start1 < end2 && start2 < end1) {
      console.log(lessons[i].subject + " clashes with " + lessons[j].subject);
    }
  }
}

console.log("Total minutes: " + totalMinutes);
