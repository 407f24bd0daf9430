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
function topWords(text, amount) {
    let splitted = text.split(" ")
    let unique = [...new Set(splitted)]
    let final = []
    for (let i = 0; i < unique.length; i++) {
        let same = splitted.filter(s => s == unique[i])
        final[i] = [unique[i], same.length]
    }
    //console.log(final)
    final.sort((first, second) => second[1] - first[1])
    return final.slice(0, amount)
}
