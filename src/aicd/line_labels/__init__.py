"""`aicd evaluate --spans`: a scan's spans against labels of lines."""
