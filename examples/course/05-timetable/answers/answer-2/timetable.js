// Sample timetable
const timetable = [
  { subject: "Biology", day: "Monday", start: "09:30", end: "11:00" },
  { subject: "English", day: "Monday", start: "10:30", end: "12:00" },
  { subject: "Art", day: "Monday", start: "12:00", end: "13:00" },
];

/**
 * Converts a time such as "09:30" to minutes since midnight.
 */
function parseTime(time) {
  const [hours, minutes] = time.split(":").map(Number);
  return hours * 60 + minutes;
}

// Convert the times once so they are easy to compare
const lessons = timetable.map((lesson) => ({
  ...lesson,
  start: parseTime(lesson.start),
  end: parseTime(lesson.end),
}));

// Compare each lesson with the ones after it
lessons.forEach((first, index) => {
  lessons.slice(index + 1).forEach((second) => {
    const overlaps = first.start < second.end && second.start < first.end;
    if (first.day === second.day && overlaps) {
      console.log(`Clash on ${first.day}: ${first.subject} and ${second.subject}`);
    }
  });
});

// Add up the duration of every lesson
const totalMinutes = lessons.reduce((sum, { start, end }) => sum + end - start, 0);
console.log(`Total lesson time: ${totalMinutes} minutes`);
