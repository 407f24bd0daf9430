let class_rows = [['s1', 72, 88, 64], ['s2', 31, 58, 49], ['s3', 99, 93, 85]]

// -- step down a letter for every ten marks
function letter_for(mean_mark) {
  let letters_left = ['A', 'B', 'C', 'D', 'F']
  while (mean_mark < 90 && letters_left.length > 1) {
    letters_left.shift()
    mean_mark += 10
  }
  return letters_left[0]
}

let pass_count = 0
while (class_rows.length) {
  let [row_id, ...row_marks] = class_rows.shift()
  let kept_count = row_marks.length - 1
  // -- start below zero to cancel the worst one
  let mark_sum = -Math.min(...row_marks)
  while (row_marks.length) mark_sum += row_marks.pop()
  let row_mean = mark_sum / kept_count
  if (row_mean >= 60) pass_count += 1
  console.log(row_id, row_mean, letter_for(row_mean))
}
console.log('passed', pass_count)
