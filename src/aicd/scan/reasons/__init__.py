"""What a teacher can say about a file, and ask its author."""
