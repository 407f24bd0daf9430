"""Changes of formatting that must not change a verdict."""
