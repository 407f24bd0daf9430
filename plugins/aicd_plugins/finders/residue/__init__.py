"""The finder `residue`."""
