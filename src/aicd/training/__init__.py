"""Training a detector from a recipe and its data."""
