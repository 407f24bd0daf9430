"""From a recipe and its rows to a detector."""
