"""Ways to add or change training rows."""
