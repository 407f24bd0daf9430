"""Trained members: an encoder and a head that score rows, and their folders on disk."""
