"""Encoders, which turn code into features or token states."""
