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
//doesnt work with commas yet
function topWords(text, num){
    var arr = text.toLowerCase().split(" ");
    var obj = {};
    var j = 0;
    while(j < arr.length){
        obj[arr[j]] = 0;
        j++;
    }
    for(j = 0; j < arr.length; j++){
        obj[arr[j]] += 1;
    }
    var rows = Object.entries(obj);
    rows.sort(function(r1, r2){ return r1[1] < r2[1] ? 1 : -1 });
    return rows.slice(0, num);
}
