"""Rows of code, their labels and their languages."""
