"""Positions, velocities, wrapping, grids and tails."""
