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
function topWords(text, n){
  let all = text.split(/[ \n]/)
  let names = []
  let nums = []
  for (let i=0; i<all.length; i++){
    let p = names.indexOf(all[i].toLowerCase())
    if (p == -1){
      names.push(all[i].toLowerCase())
      nums.push(1)
    }
    else nums[p]++
  }
  let out = []
  while (out.length < n && names.length > 0){
    let best = nums.indexOf(Math.max(...nums))
    out.push([names[best],nums[best]])
    names.splice(best,1)
    nums.splice(best,1)
  }
  return out
}
