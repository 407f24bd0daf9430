"""Find which commits, and which current lines, are declared or inferred to be AI-written."""
