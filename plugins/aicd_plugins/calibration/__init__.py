"""Probabilities that mean what they say, and verdicts with a known false-positive rate."""
