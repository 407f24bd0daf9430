"""Listeners, which receive a run's events."""
