"""Hashed n-grams of several views of the code."""
