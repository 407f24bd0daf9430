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
  let parts = text.split(/[ \n]/)
  let keys = []
  let amounts = []
  for (let i=0; i<parts.length; i++) {
    let where = keys.indexOf(parts[i].toLowerCase())
    if (where == -1) {
      keys.push(parts[i].toLowerCase())
      amounts.push(1)
    }
    else amounts[where]++
  }
  let answer = []
  while (answer.length < n && keys.length > 0) {
    let top = amounts.indexOf(Math.max(...amounts))
    answer.push([keys[top],amounts[top]])
    keys.splice(top,1)
    amounts.splice(top,1)
  }
  return answer
}
