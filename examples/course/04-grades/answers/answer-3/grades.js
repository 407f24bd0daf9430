const students = { S1: [90, 82, 96], S2: [61, 70, 55], S3: [40, 52, 58] };

const average = (scores) =>
  (scores.reduce((a, b) => a + b, 0) - Math.min(...scores)) / (scores.length - 1);

const letter = (avg) =>
  avg >= 90 ? "A" : avg >= 80 ? "B" : avg >= 70 ? "C" : avg >= 60 ? "D" : "F";

const results = Object.entries(students).map(([id, scores]) => [id, average(scores)]);

results.forEach(([id, avg]) => console.log(`${id}: ${avg.toFixed(1)} (${letter(avg)})`));
console.log(`Passed: ${results.filter(([, avg]) => avg >= 60).length}`);
