"""`--dev`: rewind, the inspector and live reload."""
