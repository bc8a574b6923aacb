"""Finding and importing a game."""
