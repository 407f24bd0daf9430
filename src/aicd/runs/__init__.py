"""Runs: a recipe trained, evaluated and saved in a folder."""
