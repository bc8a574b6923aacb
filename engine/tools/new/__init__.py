"""`hesper new`."""
