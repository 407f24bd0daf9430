"""The `aicd` command. Each module imports its dependencies only when called, so that `--help` stays quick."""
