"""The one renderer."""
