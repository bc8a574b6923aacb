"""Ground to stand on, and the boxes and characters that it stops."""
