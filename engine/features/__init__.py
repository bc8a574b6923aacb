"""Floor 3: one module for each feature, with its components, events and system."""
