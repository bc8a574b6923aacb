"""Rigid bodies, on the library that the extra `physics` installs."""
