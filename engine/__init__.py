"""Hesper: a 2D Entity-Component-System game engine. A game imports only from this package.

The names are listed in __init__.pyi. Each is loaded when first asked for, so tests start quickly.
"""

import lazy_loader

from engine.runtime import platforms as _platforms

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _desktop() -> _platforms.Platform:
    from engine.tools.desktop import Desktop

    return Desktop()


_platforms.choose(_desktop)
