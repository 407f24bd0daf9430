"""Objectives: auxiliary losses that are computed over a whole batch."""
