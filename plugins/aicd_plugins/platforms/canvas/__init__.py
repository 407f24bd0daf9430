"""Canvas, and the similar names that teachers make by hand."""
