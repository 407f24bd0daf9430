"""Collect AI answers to an assignment, for a scan to compare a class with."""
