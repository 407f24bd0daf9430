"""Rows labelled from the history of git repositories."""
