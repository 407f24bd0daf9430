"""MALTO's canonicalizer: code without its names, comments and layout."""
