"""A save as progress: what play changed, put back into the game that is installed now."""
