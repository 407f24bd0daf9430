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
function topWords(text,howMany)
{
    var wordList = text.split(" ").sort();
    var result = [];
    var run = 1;
    for (var i = 1; i <= wordList.length; i++)
    {
        if (wordList[i] == wordList[i-1]) { run = run+1; }
        else
        {
            result.push([wordList[i-1],run]);
            run = 1;
        }
    }
    //biggest first?? not sure about the order
    result.sort(function(x,y){ return y[1]-x[1]; });
    result.length = Math.min(howMany,result.length);
    return result;
}
