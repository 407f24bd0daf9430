// My shopping cart
let cart = [
  { name: "Milk", price: 1.5, quantity: 4 },
  { name: "Eggs", price: 3, quantity: 1 },
];

let subtotal = 0;

// Go through each item
for (let i = 0; i < cart.length; i++) {
  let itemTotal = cart[i].price * cart[i].quantity;

  // Take 10% off for 3 or more
  if (cart[i].quantity >= 3) {
    itemTotal = itemTotal * 0.9;
  }

  console.log(cart[i].name + ": " + itemTotal.toFixed(2));
  subtotal = subtotal + itemTotal;
}

// Work out the delivery cost
let delivery = 5;
if (subtotal >= 50) {
  delivery = 0;
}

let total = subtotal + delivery;
console.log("Delivery: " + delivery.toFixed(2));
console.log("Total: " + total.toFixed(2));
