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
  if (!text || n <= 0) {
    return [];
  }

  // Build a frequency table of lowercase words
  const counts = Object.create(null);
  const words = text.toLowerCase().match(/\b\w+\b/g) || [];
  for (const word of words) {
    counts[word] = (counts[word] || 0) + 1;
  }

  // Return the top entries in descending order
  return Object.entries(counts)
    .sort((a, b) => b[1] - a[1])
    .slice(0, n);
}
