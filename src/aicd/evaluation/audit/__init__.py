"""How a detector or a recipe holds up on new languages, new sources and rewritten code."""
