"""Plugins for course platforms, which tell which student each file of an export belongs to."""
