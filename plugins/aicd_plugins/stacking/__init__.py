"""A classifier on the voters' scores."""
