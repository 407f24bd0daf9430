const cart = [
  { name: "Notebook", price: 4.5, quantity: 3 },
  { name: "Pen", price: 1.2, quantity: 2 },
  { name: "Backpack", price: 29.99, quantity: 1 },
];

function calculateLineTotal(item) {
  const total = item.price * item.quantity;
  return item.quantity >= 3 ? total * 0.9 : total;
}

function printReceipt(items) {
  let subtotal = 0;

  for (const item of items) {
    const lineTotal = calculateLineTotal(item);
    subtotal += lineTotal;
    console.log(`${item.name} x${item.quantity}: ${lineTotal.toFixed(2)}`);
  }

  const delivery = subtotal >= 50 ? 0 : 5;
  console.log(`Delivery: ${delivery.toFixed(2)}`);
  console.log(`Total: ${(subtotal + delivery).toFixed(2)}`);
}

printReceipt(cart);
