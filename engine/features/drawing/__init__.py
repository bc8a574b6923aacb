"""Sprites, text, cameras and shapes."""
