"""Explains an exception after the fact, so that a game that makes no mistake pays nothing."""
