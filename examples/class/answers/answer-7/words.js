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
function topWords(text, limit) {
  if (typeof text !== "string") {
    throw new TypeError("The text must be a string");
  }

  // Remove punctuation before splitting the text
  const cleanedText = text.toLowerCase().replace(/[^\w\s]/g, "");
  const words = cleanedText.split(/\s+/).filter((word) => word.length > 0);

  // Tally how often each word appears
  const wordCounts = {};
  words.forEach((word) => {
    wordCounts[word] = (wordCounts[word] || 0) + 1;
  });

  // Keep only the most frequent entries
  return Object.entries(wordCounts)
    .sort((a, b) => b[1] - a[1])
    .slice(0, limit);
}
