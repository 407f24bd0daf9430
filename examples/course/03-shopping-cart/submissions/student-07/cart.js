let myCart = [['rice', 240, 3], ['oil', 615, 1], ['beans', 95, 6]]

function printLine(myName, myMoney) {
  let myString = String(myMoney)
  while (myString.length < 3) myString = '0' + myString
  while (myName.length < 14) myName += '.'
  console.log(myName + myString.slice(0, -2) + '.' + myString.slice(-2))
}

let myTotal = 0
while (myCart.length) {
  let [myItem, myPrice, myAmount] = myCart.shift()
  let myRate = 100
  if (myAmount >= 3) myRate = 90
  let myCost = Math.round(myPrice * myAmount * myRate / 100)
  printLine(myItem, myCost)
  myTotal += myCost
}
let myDelivery = 500 * Number(myTotal < 5000)
printLine('delivery', myDelivery)
printLine('to pay', myTotal + myDelivery)
