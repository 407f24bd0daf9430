"""A scan's results in each output format."""
