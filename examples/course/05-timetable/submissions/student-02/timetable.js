let week_plan = ['tue 10:00 11:30 stats', 'tue 11:00 12:00 coding', 'thu 09:15 10:00 design']
let day_codes = 'montuewedthufrisatsun'

// -- minutes since the start of the week
function week_minute(day_text, time_text) {
  let day_no = day_codes.indexOf(day_text) / 3
  return day_no * 1440 + time_text.slice(0, 2) * 60 + time_text.slice(3) * 1
}

let done_slots = []
let busy_mins = 0
while (week_plan.length) {
  let [on_day, from_time, to_time, class_name] = week_plan.shift().split(' ')
  let new_slot = [week_minute(on_day, from_time), week_minute(on_day, to_time), class_name]
  let look_back = done_slots.length
  // -- compare with the ones already placed
  while (look_back--) {
    let old_slot = done_slots[look_back]
    let shared_mins = Math.min(old_slot[1], new_slot[1]) - Math.max(old_slot[0], new_slot[0])
    if (shared_mins > 0) console.log(old_slot[2], 'runs into', class_name)
  }
  busy_mins += new_slot[1] - new_slot[0]
  done_slots.push(new_slot)
}
console.log('minutes', busy_mins)
