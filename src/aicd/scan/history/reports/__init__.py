"""Write a history as tables, records and an HTML page."""
