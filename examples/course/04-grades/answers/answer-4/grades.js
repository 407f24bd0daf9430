let students = [
  { id: "S1", scores: [80, 90, 70] },
  { id: "S2", scores: [50, 40, 60] },
];
let passed = 0;

for (let i = 0; i < students.length; i++) {
  let scores = students[i].scores;
  let total = 0;

  // Add up all the scores
  for (let j = 0; j < scores.length; j++) {
    total = total + scores[j];
  }

  // Take away the lowest score and find the average
  let average = (total - Math.min(...scores)) / (scores.length - 1);
  let grade = "F";
  if (average >= 90) {
    grade = "A";
  } else if (average >= 80) {
    grade = "B";
  } else if (average >= 70) {
    grade = "C";
  } else if (average >= 60) {
    grade = "D";
  }

  if (grade !== "F") {
    passed = passed + 1;
  }
  console.log(students[i].id + ": " + average.toFixed(1) + " " + grade);
}

console.log("Students passed: " + passed);
