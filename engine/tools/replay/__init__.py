"""`hesper replay`."""
