"""Ways to read a row that is longer than an encoder takes."""
