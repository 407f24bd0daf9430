"""Ways to turn code into numbers."""
