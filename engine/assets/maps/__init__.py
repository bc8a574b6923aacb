"""Tilesets, and the map files that editors write."""
