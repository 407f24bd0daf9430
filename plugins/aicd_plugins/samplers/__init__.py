"""Ways to draw an epoch's rows."""
