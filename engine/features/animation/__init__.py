"""Clips, tweens, lifetimes and parents."""
