"""The frozen values that the stages of a scan pass to each other."""
