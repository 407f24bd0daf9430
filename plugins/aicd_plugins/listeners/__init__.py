"""Observers of a run's events."""
