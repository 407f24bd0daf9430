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
/**
 * Returns the most frequent words in a text, as [word, count] pairs.
 */
function topWords(text, limit) {
  // Normalize the text and extract the words
  const words = text.toLowerCase().match(/[a-z]+/g) ?? [];

  // Count the occurrences of each word
  const wordCounts = new Map();
  for (const word of words) {
    wordCounts.set(word, (wordCounts.get(word) ?? 0) + 1);
  }

  // Sort by frequency, and break ties alphabetically
  return [...wordCounts.entries()]
    .sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]))
    .slice(0, limit);
}
