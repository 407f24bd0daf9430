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
function topWords(text,n) {
  let tally={}
  text.split(' ').forEach(w=>{
    w=w.trim().toLowerCase()
    if (tally[w]) {tally[w]++} else {tally[w]=1}
  })
  let winners=[]
  for (let i=0;i<n;i++) {
    let big=null
    for (let w in tally) if (big==null || tally[w]>tally[big]) big=w
    if (big==null) break
    winners.push([big,tally[big]])
    delete tally[big]
  }
  return winners
}
