"""The sample games."""
