"""`aicd evaluate --spans`: compare a scan's spans with line-level labels."""
