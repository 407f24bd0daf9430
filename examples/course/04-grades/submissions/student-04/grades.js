const students = [
  { id: "S101", scores: [91, 84, 96, 73] },
  { id: "S102", scores: [68, 75, 59, 80] },
  { id: "S103", scores: [42, 57, 51, 60] },
];

// Calculate the average after removing the lowest score
function averageWithoutLowest(scores) {
  const remaining = [...scores].sort((a, b) => a - b).slice(1);
  return remaining.reduce((sum, score) => sum + score, 0) / remaining.length;
}

// Convert a numeric average to a letter grade
function getLetterGrade(average) {
  if (average >= 90) return "A";
  if (average >= 80) return "B";
  if (average >= 70) return "C";
  if (average >= 60) return "D";
  return "F";
}

const results = students.map(({ id, scores }) => {
  const average = averageWithoutLowest(scores);
  return { id, average, grade: getLetterGrade(average) };
});

results.forEach(({ id, average, grade }) => {
  console.log(`${id}: ${average.toFixed(1)} (${grade})`);
});

const passedCount = results.filter((result) => result.grade !== "F").length;
console.log(`Students passed: ${passedCount} of ${students.length}`);
