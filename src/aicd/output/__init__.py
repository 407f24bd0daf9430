"""Writing files, pages and terminal text safely."""
