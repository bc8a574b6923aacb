"""`hesper view`."""
