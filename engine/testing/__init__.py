"""Helpers for testing a game without a window."""
