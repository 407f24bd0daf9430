const students = [
  { id: "S001", scores: [85, 92, 78, 90] },
  { id: "S002", scores: [55, 62, 48, 58] },
  { id: "S003", scores: [95, 88, 97, 93] },
];

function calculateAverage(scores) {
  const total = scores.reduce((sum, score) => sum + score, 0);
  return (total - Math.min(...scores)) / (scores.length - 1);
}

function getLetterGrade(average) {
  if (average >= 90) return "A";
  if (average >= 80) return "B";
  if (average >= 70) return "C";
  if (average >= 60) return "D";
  return "F";
}

let passedCount = 0;

for (const student of students) {
  const average = calculateAverage(student.scores);
  const grade = getLetterGrade(average);
  if (grade !== "F") passedCount++;
  console.log(`${student.id}: ${average.toFixed(1)} (${grade})`);
}

console.log(`Passed: ${passedCount} of ${students.length}`);
