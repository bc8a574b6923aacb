"""Colours, as names, hex strings or tuples."""

from functools import lru_cache

from engine.core.errors import BadType, BadValue

Colour = str | tuple[int, ...]
"""A CSS name, "#rrggbb", "#rrggbbaa", or (r, g, b) or (r, g, b, a), each from 0 to 255."""

RGBA = tuple[int, int, int, int]

# Defaults use these, so they are answered without importing Pillow.
_BASIC = {"white": (255, 255, 255, 255), "black": (0, 0, 0, 255), "transparent": (0, 0, 0, 0)}
_CURE = "Use a CSS name, '#rrggbb', or 3 or 4 whole numbers from 0 to 255."


def rgba(colour: Colour | list[int]) -> RGBA:
    """The colour's red, green, blue and alpha, each from 0 to 255."""
    if isinstance(colour, str):
        return _BASIC.get(colour) or _named(colour)
    if not isinstance(colour, (tuple, list)):
        raise BadType(f"{colour!r} is not a colour. {_CURE}")
    try:
        r, g, b, a = bytes((*colour, 255) if len(colour) == 3 else colour)
    except (TypeError, ValueError):
        raise BadValue(f"{colour!r} is not a colour. {_CURE}") from None
    return r, g, b, a


@lru_cache(maxsize=1024)
def _named(name: str) -> RGBA:
    from PIL import ImageColor

    try:
        return rgba(ImageColor.getrgb(name))
    except ValueError:
        from difflib import get_close_matches

        near = get_close_matches(name.lower(), list(ImageColor.colormap), n=1)
        cure = f"Did you mean {near[0]!r}?" if near else _CURE
        raise BadValue(f"{name!r} is not a colour. {cure}") from None
