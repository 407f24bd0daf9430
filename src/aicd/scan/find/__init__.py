"""Found evidence: what anyone can check by reading the code, apart from every score."""
