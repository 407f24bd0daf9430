const lessons = [
  { subject: "Math", day: "Mon", start: "09:00", end: "10:00" },
  { subject: "Chemistry", day: "Mon", start: "09:30", end: "11:00" },
  { subject: "Music", day: "Tue", start: "13:00", end: "14:00" },
];

const toMinutes = (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
const clashes = (a, b) => a.day === b.day && a.start < b.end && b.start < a.end;

lessons.forEach((a, i) =>
  lessons
    .slice(i + 1)
    .filter((b) => clashes(a, b))
    .forEach((b) => console.log(`Clash: ${a.subject} and ${b.subject}`))
);

const total = lessons.reduce((sum, l) => sum + toMinutes(l.end) - toMinutes(l.start), 0);
console.log(`Total minutes: ${total}`);
