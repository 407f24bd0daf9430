"""Adjustments of probabilities, and the decisions that are made from them."""
