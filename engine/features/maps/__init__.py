"""Putting an editor's map in a world."""
