"""Translations: .po files, and the languages of a game and of the engine's own screens."""
