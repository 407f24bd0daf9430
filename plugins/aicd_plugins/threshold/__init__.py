"""A tuned decision threshold, and the label flip."""
