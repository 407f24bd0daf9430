"""The built-in plugins: one package per concern, registered through entry points."""
