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
function topWords(text, n)
{
	var map = new Map();
	var tokens = text.split(" ");
	for (var i in tokens)
	{
		if (map.get(tokens[i]) == undefined)
			map.set(tokens[i], 0);
		map.set(tokens[i], map.get(tokens[i])+1);
	}
	var list = Array.from(map);
	list.sort(function(a, b) { return b[1]-a[1] });
	return list.splice(0, n);
}
