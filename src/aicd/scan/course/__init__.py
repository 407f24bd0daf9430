"""A whole term: scan each assignment, follow the students, and judge each against their own work too."""
