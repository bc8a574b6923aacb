"""A game's whole state: snapshots, digests and loading."""
