"""Hesper beside its peers. Start reading at rows.py; docs/performance.md gives the method."""
