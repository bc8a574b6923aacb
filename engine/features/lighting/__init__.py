"""Lights, and what casts their shadows."""
