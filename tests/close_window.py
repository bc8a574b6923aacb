"""Sends an X window the message that a window manager's close button sends."""

import sys
from ctypes import byref

import pyglet

pyglet.options["shadow_window"] = False
from pyglet.libs.x11 import xlib  # noqa: E402

display, window = xlib.XOpenDisplay(None), int(sys.argv[1])
event = xlib.XEvent()
event.xclient.type, event.xclient.window, event.xclient.format = xlib.ClientMessage, window, 32
event.xclient.message_type = xlib.XInternAtom(display, b"WM_PROTOCOLS", False)
event.xclient.data.l[0] = xlib.XInternAtom(display, b"WM_DELETE_WINDOW", False)
xlib.XSendEvent(display, window, False, 0, byref(event))
xlib.XSync(display, False)
