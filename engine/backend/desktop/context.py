"""Opens a GL context, or says in one line why this machine can't."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import pyglet

from engine.backend.gl import api
from engine.backend.gl.renderer import Renderer
from engine.core.errors import NoDisplay
from engine.runtime.platforms import MESA_WITHOUT_THREADS

_NO_DISPLAY = (
    "There is no display to open a window on. Run this from a desktop or under xvfb-run, "
    "or pass --headless to play without a window."
)
_INSTALL_GL = (
    "On Debian or Ubuntu: sudo apt install libgl1 libegl1 libgl1-mesa-dri"
    if sys.platform == "linux"
    else "Update the graphics driver"
)
_FORKED = (
    "This process was forked from one that had already drawn, and its OpenGL driver can't go on "
    'here. Start it with multiprocessing\'s "spawn"; AsyncVectorEnv takes context="spawn".'
)
_driver_owner: list[int | None] = []
"""Once a context is open: the only process that can draw, or None if its forks can too."""


def _check_not_forked() -> None:
    if _driver_owner and _driver_owner[0] not in (None, os.getpid()):
        raise NoDisplay(_FORKED)


def _survives_forks() -> bool:
    """Whether the driver has no threads, device or connection, none of which a fork can use."""
    is_alone = pyglet.options["headless"] and os.environ.items() >= MESA_WITHOUT_THREADS.items()
    return bool(is_alone) and "llvmpipe" in pyglet.gl.gl_info.get_renderer()


@contextmanager
def _keeping_signal_handlers() -> Iterator[None]:
    """On macOS, pyglet's first window replaces these with handlers that end the process at once."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            if handler is not None and signal.getsignal(number) != handler:
                signal.signal(number, handler)


@_keeping_signal_handlers()
def open_window(*, visible: bool, **options: Any) -> Any:
    """A pyglet window with an OpenGL 3.3 context."""
    if visible and pyglet.options["headless"]:
        raise NoDisplay(_NO_DISPLAY)
    _check_not_forked()
    try:
        from pyglet import display, gl, window

        display.get_display()
        if xlib := sys.modules.get("pyglet.display.xlib"):
            # pyglet fails on a fractional Xft.dpi. The window is sized in real pixels anyway.
            setattr(xlib.XlibScreen, "get_dpi", lambda screen: 96)  # noqa: B010
        api.use(gl.gl)
        config = gl.Config(major_version=3, minor_version=3, double_buffer=True)
        config.forward_compatible = sys.platform == "darwin"
        opened = window.Window(visible=False, config=config, **options)
    # pyglet reports a missing library or driver with many unrelated exception types.
    except Exception as error:
        if type(error).__name__ == "NoSuchDisplayException" and not pyglet.options["headless"]:
            raise NoDisplay(_NO_DISPLAY) from error
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        raise NoDisplay(f"OpenGL 3.3 isn't available ({cause}). {_INSTALL_GL}.") from error
    if not _driver_owner:
        _driver_owner.append(None if _survives_forks() else os.getpid())
    return opened


@cache
def _hidden() -> tuple[Any, Renderer]:
    window = open_window(visible=False, width=1, height=1)
    # A window that nobody sees must not keep the event loop alive.
    pyglet.app.windows.discard(window)
    return window, Renderer()


def offscreen() -> Renderer:
    """The process's one offscreen renderer, with its context made current."""
    _check_not_forked()
    window, renderer = _hidden()
    if pyglet.gl.current_context is not window.context:
        window.switch_to()
    return renderer


def finish() -> None:
    """Wait until the GPU has drawn all that it was given."""
    pyglet.gl.glFinish()
