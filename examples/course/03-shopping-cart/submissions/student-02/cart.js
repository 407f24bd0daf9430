let shop_list = [['rice', 240, 3], ['oil', 615, 1], ['beans', 95, 6]]

// -- everything is in cents so it adds up right
function show_cents(row_label, cent_value) {
  let cent_text = String(cent_value)
  while (cent_text.length < 3) cent_text = '0' + cent_text
  while (row_label.length < 14) row_label += '.'
  console.log(row_label + cent_text.slice(0, -2) + '.' + cent_text.slice(-2))
}

let cents_due = 0
while (shop_list.length) {
  let [item_name, unit_cents, how_many] = shop_list.shift()
  let pay_percent = 100
  // -- bulk deal
  if (how_many >= 3) pay_percent = 90
  let row_cents = Math.round(unit_cents * how_many * pay_percent / 100)
  show_cents(item_name, row_cents)
  cents_due += row_cents
}
let post_cents = 500 * Number(cents_due < 5000)
show_cents('delivery', post_cents)
show_cents('to pay', cents_due + post_cents)
