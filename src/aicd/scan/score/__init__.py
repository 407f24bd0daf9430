"""Score: give each document a score and spans, from that document alone."""
