"""Hashed n-grams of each line of code, or of each comment."""
