"""Floor 7: the command line and the tools behind it."""
