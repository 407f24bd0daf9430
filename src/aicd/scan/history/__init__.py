"""Which commits, and which of today's lines, a repository declares or suggests to be a model's."""
