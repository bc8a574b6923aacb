"""LDtk's projects, read into the model that Tiled's maps have."""
