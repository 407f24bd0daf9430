// i used a sentance about my cat becuase why not
var theStory = "My cat sleeps. My cat eats, then my cat sleeps again.";
var theBits = theStory.toLowerCase().replaceAll(".", "").replaceAll(",", "").split(" ");
var seenAlready = [];
var howOften = [];
for (var i = 0; i < theBits.length; i = i + 1) {
   var whereItIs = seenAlready.indexOf(theBits[i]);
   if (whereItIs == -1) {
      // never seen this one befor
      seenAlready.push(theBits[i]);
      howOften.push(1);
   } else {
      howOften[whereItIs] = howOften[whereItIs] + 1;
   }
}
console.log("There are " + theBits.length + " words!");
for (var i = 0; i < 3; i = i + 1) {
   var theWinner = howOften.indexOf(Math.max(...howOften));
   console.log(seenAlready[theWinner] + " is there " + howOften[theWinner] + " times");
   howOften[theWinner] = 0; // so it dosnt win twice
}
