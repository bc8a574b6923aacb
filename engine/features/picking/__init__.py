"""Finding what is drawn at a point on the screen."""
