"""Hesper: a 2D Entity-Component-System game engine. A game imports only from this package.

The names are listed in __init__.pyi. Each is loaded when first asked for, so tests start quickly.
"""

import sys as _sys

import lazy_loader

from engine.runtime import platforms as _platforms

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _desktop() -> _platforms.Platform:
    from engine.tools.desktop import Desktop

    return Desktop()


def _print_uncaught(kind: type[BaseException], error: BaseException, traceback: object) -> None:
    from engine.runtime.mistakes.report import print_uncaught

    print_uncaught(error)


_platforms.choose(_desktop)
# Under `python game.py`, a slip at the top of the file comes before any other code of the engine's.
if _sys.excepthook is _sys.__excepthook__:
    _sys.excepthook = _print_uncaught
