"""`aicd serve`: a course in the browser."""
