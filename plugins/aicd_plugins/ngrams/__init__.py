"""Hashed n-grams."""
