"""Setting each submission beside its class, the models' answers and work that is known to be human."""
