const timetable = [
  { subject: "Algebra", day: "Monday", start: "09:00", end: "10:30" },
  { subject: "Programming", day: "Monday", start: "10:00", end: "11:30" },
  { subject: "Databases", day: "Wednesday", start: "13:00", end: "14:30" },
];

// Convert an "HH:MM" string to minutes since midnight
function timeToMinutes(time) {
  const [hours, minutes] = time.split(":").map(Number);
  return hours * 60 + minutes;
}

// Check whether two lessons overlap on the same day
function hasClash(first, second) {
  if (first.day !== second.day) return false;

  return (
    timeToMinutes(first.start) < timeToMinutes(second.end) &&
    timeToMinutes(second.start) < timeToMinutes(first.end)
  );
}

timetable.forEach((lesson, index) => {
  for (const other of timetable.slice(index + 1)) {
    if (hasClash(lesson, other)) {
      console.log(`Clash on ${lesson.day}: ${lesson.subject} and ${other.subject}`);
    }
  }
});

const totalMinutes = timetable.reduce((total, { start, end }) => {
  return total + timeToMinutes(end) - timeToMinutes(start);
}, 0);

console.log(`Total lesson time: ${totalMinutes} minutes`);
