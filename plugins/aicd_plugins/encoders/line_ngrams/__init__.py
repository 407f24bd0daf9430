"""Encoders that share one pass over the text: n-grams of each line, and measures of the whole file."""
