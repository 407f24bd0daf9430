"""Ways to join the votes of checkpoints."""
