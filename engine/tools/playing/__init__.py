"""`hesper play`, and the launcher."""
