// this is basicly my real shopping lol
var theStuff = ["noodles", 0.8, 10, "coffee", 6, 1, "socks", 3, 3];
var moneySoFar = 0;
// goes up in 3s becuase each thing has 3 parts
for (var i = 0; i < theStuff.length; i = i + 3) {
   var thisOne = theStuff[i + 1] * theStuff[i + 2];
   if (theStuff[i + 2] >= 3) {
      thisOne = thisOne * 0.9; // the discout
      console.log(theStuff[i] + " costs " + thisOne.toFixed(2) + " on offer!");
   } else {
      console.log(theStuff[i] + " costs " + thisOne.toFixed(2));
   }
   moneySoFar = moneySoFar + thisOne;
}
// allmost forgot this bit
if (moneySoFar < 50) {
   console.log("Delivery is 5 sorry");
   moneySoFar = moneySoFar + 5;
} else {
   console.log("Delivery is free!");
}
console.log("You have to pay " + moneySoFar.toFixed(2));
