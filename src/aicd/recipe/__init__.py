"""Recipes: TOML files that describe a detector and how to train it."""
