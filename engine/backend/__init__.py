"""Floor 6: the one renderer, and what each platform brings to the frame loop."""
