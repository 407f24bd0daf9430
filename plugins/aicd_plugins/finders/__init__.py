"""Finders of evidence that anyone can check by reading."""
