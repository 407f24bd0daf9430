"""Runs: a recipe that is trained, evaluated and saved in a folder."""
