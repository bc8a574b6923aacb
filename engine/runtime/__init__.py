"""Floor 5: games, the scene stack, the clock, the state codec, saves and replays."""
