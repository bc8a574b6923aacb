"""Tile maps, and collision, paths and sight on them."""
