let raw_text = 'One fish swam, one fish slept, one crab left.' + ' '
let word_tally = new Map()
let this_word = ''
let word_total = 0
let char_pos = 0

// -- build each word a letter at a time
while (char_pos < raw_text.length) {
  let next_char = raw_text[char_pos].toLowerCase()
  if (next_char >= 'a' && next_char <= 'z') this_word += next_char
  else if (this_word) {
    word_tally.set(this_word, (word_tally.get(this_word) || 0) + 1)
    word_total += 1
    this_word = ''
  }
  char_pos += 1
}

// -- only keep three
let top_words = [...word_tally].sort((one_w, two_w) => two_w[1] - one_w[1])
while (top_words.length > 3) top_words.pop()
console.log('words', word_total, top_words)
