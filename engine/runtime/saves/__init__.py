"""Saves, scores and settings, and where they are kept."""
