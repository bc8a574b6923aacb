"""One module to a topic. `NAME_CONTENDER(n, **options)` sets up one contender's `Work`.

Each contender has its own Python, so its libraries are imported inside its functions.
"""
