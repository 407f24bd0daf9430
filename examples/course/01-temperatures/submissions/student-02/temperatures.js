let day_temps = [3, 1, -2, -4, -1, 5, 7, -3]

// -- walk forward until the frost ends
function frost_from(start_day) {
  let end_day = start_day
  while (day_temps[end_day] < 0) end_day += 1
  return end_day - start_day
}

let low_temp = Infinity
let high_temp = -Infinity
let temp_sum = 0
let best_run = 0
let day_no = 0
while (day_no < day_temps.length) {
  low_temp = Math.min(low_temp, day_temps[day_no])
  high_temp = Math.max(high_temp, day_temps[day_no])
  best_run = Math.max(best_run, frost_from(day_no))
  temp_sum += day_temps[day_no]
  day_no += 1
}
console.log('low', low_temp, 'high', high_temp)
console.log('mean', temp_sum / day_no, 'frost', best_run)
