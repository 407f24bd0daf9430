"""List what a teacher can check in a file and ask its author about. This changes no verdict."""
