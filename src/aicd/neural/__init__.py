"""Gradient members and the devices that they run on. Only this package and the training loop need torch."""
