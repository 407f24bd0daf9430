"""Explain: list what a teacher can check in a file, and ask its author. This changes no verdict."""
