"""Objectives: losses that see a whole batch."""
