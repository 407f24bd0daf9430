"""An example of plugins for aicd."""
