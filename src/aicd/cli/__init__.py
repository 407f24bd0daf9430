"""The `aicd` command. Each module imports its work when called, so that `--help` stays quick."""
