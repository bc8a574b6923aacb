"""Plain data to bytes and back."""
