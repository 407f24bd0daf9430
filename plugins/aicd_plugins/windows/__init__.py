"""Function-sized windows cut from long rows."""
