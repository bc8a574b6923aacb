"""Fonts: the built-in one, and those from files."""
