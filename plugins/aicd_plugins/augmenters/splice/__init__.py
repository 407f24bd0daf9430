"""Hybrid rows made from a human row and a machine row."""
