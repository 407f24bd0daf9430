"""Finding the files of a scan in folders, archives, notebooks and diffs."""
