"""Features of the syntax tree that mean the same in every language."""
