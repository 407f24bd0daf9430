"""Compare: set each submission beside its class, the AI answers and work that is known to be human."""
