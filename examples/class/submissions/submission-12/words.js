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
function howOften(list, w) {
	var total = 0;
	list.forEach(function (other) { if (other == w) total++; });
	return total;
}
function topWords(text, n) {
	var list = text.trim().split(/\W+/);
	var done = [], table = [];
	list.forEach(function (w) {
		if (done.includes(w) == false) {
			done.push(w);
			table.push([w, howOften(list, w)]);
		}
	});
	return table.sort(function (p, q) { return q[1] - p[1]; }).slice(0, n);
}
