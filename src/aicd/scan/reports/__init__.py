"""Write a scan's results in each output format."""
