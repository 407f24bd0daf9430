"""Encoders that read tokens and comments, and need no parser."""
