"""`hesper build --web`."""
