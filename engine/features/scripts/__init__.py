"""Cutscenes and waves, written as data."""
