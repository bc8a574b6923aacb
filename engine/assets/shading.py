"""The kinds that lights and shaders add. Until one is imported, drawing never looks for them."""

LIGHTING: set[type] = set()
"""The components and resources whose presence has a world lit."""
MATERIALS: set[type] = set()
"""The components that shade their entity's sprite."""
EFFECTS: set[type] = set()
"""The components that shade the finished picture."""
