"""Trained members, their checkpoints, and the saved detector that every command scores through."""
