"""Sprite sheets, atlases and animations, in the files that artists have."""
