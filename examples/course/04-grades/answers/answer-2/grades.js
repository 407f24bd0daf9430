// Minimum average for each letter, from highest to lowest
const GRADE_THRESHOLDS = [
  { min: 90, letter: "A" },
  { min: 80, letter: "B" },
  { min: 70, letter: "C" },
  { min: 60, letter: "D" },
  { min: 0, letter: "F" },
];

// Sample class data
const students = [
  { id: "S1", scores: [88, 94, 72] },
  { id: "S2", scores: [45, 58, 52] },
];

/**
 * Drops the lowest score and returns the student's average and grade.
 */
function gradeStudent({ id, scores }) {
  const kept = [...scores].sort((a, b) => a - b).slice(1);
  const average = kept.reduce((sum, score) => sum + score, 0) / kept.length;
  const { letter } = GRADE_THRESHOLDS.find(({ min }) => average >= min);
  return { id, average, letter };
}

// Print each student's result
const results = students.map(gradeStudent);
results.forEach(({ id, average, letter }) => {
  console.log(`${id}: ${average.toFixed(1)} (${letter})`);
});

// Count the students with a D or better
const passed = results.filter(({ letter }) => letter !== "F").length;
console.log(`Students passed: ${passed}`);
