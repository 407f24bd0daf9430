"""Formats in which a scan is reported."""
