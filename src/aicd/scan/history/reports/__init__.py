"""A history as tables, records and a page."""
