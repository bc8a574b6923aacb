"""Windows, speakers and devices on a desktop. The only importer of pyglet."""

import os
import sys

import pyglet

# pyglet reads these once, when its other modules are first imported.
pyglet.options["shadow_window"] = False
pyglet.options["debug_gl"] = False
if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    pyglet.options["headless"] = True
