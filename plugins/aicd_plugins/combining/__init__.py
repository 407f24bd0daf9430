"""Several sources, or several encoders, as one."""
