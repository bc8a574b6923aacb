"""Floor 2: images, masks, fonts, sounds and maps, as values that need no window."""
