"""Find evidence that anyone can check by reading the code, independently of any score."""
