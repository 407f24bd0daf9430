"""`aicd export`: a gradient member as a Transformers classifier."""
