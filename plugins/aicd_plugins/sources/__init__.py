"""Sources, which read data sets."""
