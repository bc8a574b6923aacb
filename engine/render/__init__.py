"""Floor 4: turns a world into a frame of arrays, without GL."""
