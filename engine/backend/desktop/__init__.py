"""The window, speakers and devices of a desktop, through pyglet."""
