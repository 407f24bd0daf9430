"""Ensemblers, which combine the voters' probabilities."""
