let myLessons = ['tue 10:00 11:30 stats', 'tue 11:00 12:00 coding', 'thu 09:15 10:00 design']
let myDays = 'montuewedthufrisatsun'

function getTime(myDay, myTime) {
  let myNumber = myDays.indexOf(myDay) / 3
  return myNumber * 1440 + myTime.slice(0, 2) * 60 + myTime.slice(3) * 1
}

let myList = []
let myTotal = 0
while (myLessons.length) {
  let [myWeekday, myStart, myEnd, mySubject] = myLessons.shift().split(' ')
  let myNew = [getTime(myWeekday, myStart), getTime(myWeekday, myEnd), mySubject]
  let k = myList.length
  while (k--) {
    let myOld = myList[k]
    let myOverlap = Math.min(myOld[1], myNew[1]) - Math.max(myOld[0], myNew[0])
    if (myOverlap > 0) console.log(myOld[2], 'runs into', mySubject)
  }
  myTotal += myNew[1] - myNew[0]
  myList.push(myNew)
}
console.log('minutes', myTotal)
