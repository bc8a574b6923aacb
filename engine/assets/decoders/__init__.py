"""Turns image and sound files into arrays, with Pillow and soundfile."""
