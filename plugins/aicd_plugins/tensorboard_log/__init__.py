"""A run's curves, for TensorBoard."""
