"""`hesper translate`: gathers a game's strings into .po files."""
