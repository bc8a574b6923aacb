"""Hesper: a 2D Entity-Component-System game engine."""
