"""`hesper build`."""
