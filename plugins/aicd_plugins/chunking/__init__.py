"""Whole-file scoring over chunks."""
