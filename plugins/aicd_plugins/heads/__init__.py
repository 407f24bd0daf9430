"""Classifiers for an encoder's output."""
