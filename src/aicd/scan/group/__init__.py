"""Telling which student each file belongs to."""
