"""Encoders from Transformers checkpoints."""
