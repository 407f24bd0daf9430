"""Scoring files, and giving verdicts on them and on groups of them."""
