"""Masses of sprites as numpy columns, and particles."""
