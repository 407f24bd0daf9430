"""Compare each submission with its class, the AI answers and work that is known to be human."""
