"""Ways to use a pretrained encoder without training all of it."""
