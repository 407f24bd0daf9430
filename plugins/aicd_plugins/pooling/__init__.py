"""Heads that pool token states."""
