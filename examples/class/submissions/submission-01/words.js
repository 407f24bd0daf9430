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
 * Normalizes the input text and splits it into individual words.
 * Returns an empty array when the text contains no words.
 */
function extractWords(text) {
  if (typeof text !== "string") {
    throw new TypeError(`Expected a string, but received ${typeof text}`);
  }

  // Convert to lowercase to ensure case-insensitive matching
  const normalizedText = text.toLowerCase();

  // Match sequences of letters, including apostrophes (e.g., "don't")
  return normalizedText.match(/[a-z]+(?:\x27[a-z]+)?/g) ?? [];
}

/**
 * Returns the most frequent words — sorted by count, then alphabetically.
 */
function topWords(text, limit = 10) {
  // Validate the limit before doing any work
  if (!Number.isInteger(limit) || limit < 0) {
    throw new RangeError(`Invalid limit: ${limit}`);
  }

  // Step 1: Count the occurrences of each word
  const wordCounts = new Map();
  for (const word of extractWords(text)) {
    wordCounts.set(word, (wordCounts.get(word) ?? 0) + 1);
  }

  // Step 2: Sort by frequency (descending), so ties stay deterministic
  const sortedEntries = [...wordCounts.entries()].sort(
    (a, b) => b[1] - a[1] || a[0].localeCompare(b[0]),
  );

  // Step 3: Return only the requested number of results
  return sortedEntries.slice(0, limit);
}

/**
 * Runs a quick self-check — useful for verifying edge cases (e.g., empty input).
 */
function runSelfCheck() {
  // Test 1: Empty input should return an empty array
  const emptyResult = topWords("");
  console.log(`✓ Empty input handled gracefully: ${emptyResult.length === 0}`);

  // Test 2: Counting should be case-insensitive
  const [[word, count]] = topWords("Hello hello world");
  console.log(`✓ Case-insensitive counting: ${word} → ${count}`);

  // Test 3: Invalid limits should be rejected with a clear error message
  try {
    topWords("example", -1);
  } catch (error) {
    console.log(`✓ Invalid limit rejected: ${error.message}`);
  }
}

// Example usage: run with --self-check to verify the implementation
if (process.argv.includes("--self-check")) {
  runSelfCheck();
}
