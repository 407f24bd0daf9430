"""Chunkers, which split rows that are too long for an encoder."""
