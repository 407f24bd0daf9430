"""What a project allows in a change, and what is known about the people who propose one."""
