"""Samplers, which draw each epoch's rows."""
