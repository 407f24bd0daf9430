// my mondays realy are this bad
var theLessons = [["maths", "monday", "09:00", "11:00"], ["lab", "monday", "10:30", "12:00"], ["french", "friday", "14:00", "15:00"]];
var allTheHours = 0;
var allTheMinutes = 0;
for (var i = 0; i < theLessons.length; i = i + 1) {
   var thisOne = theLessons[i];
   // hours and minuts seperately, it can go minus but it works out
   allTheHours = allTheHours + parseInt(thisOne[3]) - parseInt(thisOne[2]);
   allTheMinutes = allTheMinutes + (thisOne[3].split(":")[1] - thisOne[2].split(":")[1]);
   for (var j = i + 1; j < theLessons.length; j = j + 1) {
      var thatOne = theLessons[j];
      if (thisOne[1] == thatOne[1]) {
         // turns out you can compair strings!!
         if (thisOne[2] < thatOne[3]) {
            if (thatOne[2] < thisOne[3]) {
               console.log("Oh no " + thisOne[0] + " clashes with " + thatOne[0]);
            }
         }
      }
   }
}
console.log("Thats " + (allTheHours * 60 + allTheMinutes) + " minutes!");
