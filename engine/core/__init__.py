"""Floor 1: the world, its queries, events, input value and commands."""
