"""Soft voting."""
