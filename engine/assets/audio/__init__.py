"""Sounds: from files, synthesised, or composed."""
