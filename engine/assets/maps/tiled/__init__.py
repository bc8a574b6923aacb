"""Tiled's maps, tilesets and templates, in XML or JSON, read into one immutable model."""
