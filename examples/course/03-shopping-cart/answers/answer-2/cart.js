const DISCOUNT_RATE = 0.1;
const DELIVERY_FEE = 5;
const FREE_DELIVERY_THRESHOLD = 50;

// Sample shopping cart
const cart = [
  { name: "Apples", price: 0.8, quantity: 6 },
  { name: "Bread", price: 2.5, quantity: 1 },
  { name: "Coffee", price: 8.99, quantity: 3 },
];

/**
 * Returns the cost of an item, including any bulk discount.
 */
function getItemTotal({ price, quantity }) {
  const discount = quantity >= 3 ? DISCOUNT_RATE : 0;
  return price * quantity * (1 - discount);
}

// Print a line for each item
cart.forEach((item) => {
  console.log(`${item.name} x${item.quantity}: ${getItemTotal(item).toFixed(2)}`);
});

// Delivery is free once the subtotal reaches the threshold
const subtotal = cart.reduce((sum, item) => sum + getItemTotal(item), 0);
const delivery = subtotal >= FREE_DELIVERY_THRESHOLD ? 0 : DELIVERY_FEE;

console.log(`Delivery: ${delivery.toFixed(2)}`);
console.log(`Total: ${(subtotal + delivery).toFixed(2)}`);
