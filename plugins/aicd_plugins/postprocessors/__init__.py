"""Post-processors, which adjust probabilities and make decisions from them."""
