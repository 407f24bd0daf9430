const cart = [
  { name: "Shirt", price: 15, quantity: 3 },
  { name: "Socks", price: 4, quantity: 2 },
];

const lines = cart.map(({ name, price, quantity }) => ({
  name,
  total: price * quantity * (quantity >= 3 ? 0.9 : 1),
}));
const subtotal = lines.reduce((sum, { total }) => sum + total, 0);
const delivery = subtotal >= 50 ? 0 : 5;

lines.forEach(({ name, total }) => console.log(`${name}: ${total.toFixed(2)}`));
console.log(`Delivery: ${delivery.toFixed(2)}`);
console.log(`Total: ${(subtotal + delivery).toFixed(2)}`);
