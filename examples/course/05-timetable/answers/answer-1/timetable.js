const lessons = [
  { subject: "Math", day: "Monday", start: "09:00", end: "10:30" },
  { subject: "Physics", day: "Monday", start: "10:00", end: "11:00" },
  { subject: "History", day: "Tuesday", start: "09:30", end: "11:00" },
];

function toMinutes(time) {
  const [hours, minutes] = time.split(":").map(Number);
  return hours * 60 + minutes;
}

function lessonsClash(a, b) {
  return (
    a.day === b.day &&
    toMinutes(a.start) < toMinutes(b.end) &&
    toMinutes(b.start) < toMinutes(a.end)
  );
}

for (let i = 0; i < lessons.length; i++) {
  for (let j = i + 1; j < lessons.length; j++) {
    if (lessonsClash(lessons[i], lessons[j])) {
      console.log(`Clash: ${lessons[i].subject} and ${lessons[j].subject}`);
    }
  }
}

const totalMinutes = lessons.reduce(
  (sum, lesson) => sum + toMinutes(lesson.end) - toMinutes(lesson.start),
  0
);

console.log(`Total minutes: ${totalMinutes}`);
