// Exercise 3: report the most frequent words in a text file.
const fs = require("fs");

function main() {
  const text = fs.readFileSync(process.argv[2], "utf8");
  for (const [word, count] of topWords(text, 10)) {
    console.log(word, count);
  }
}

main();

// Write topWords below this line.
function topWords(text, n) {
  const counts = new Map();
  const words = text.toLowerCase().match(/[a-z]+/g) || [];

  for (const word of words) {
    const current = counts.get(word) || 0;
    counts.set(word, current + 1);
  }

  const sorted = [...counts.entries()].sort((a, b) => b[1] - a[1]);
  return sorted.slice(0, n);
}
