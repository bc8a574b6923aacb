"""Names the parts of pyglet that the backend reaches through pyglet's lazy attributes.

It hangs on the backend so that it never fires for somebody else's package called `engine`.
"""

hiddenimports = [
    f"pyglet.{part}" for part in ("app", "clock", "display", "gl", "input", "media", "window")
]
