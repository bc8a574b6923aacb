"""Colours, as names, hex strings or tuples."""

from functools import lru_cache

from engine.core.errors import BadType, BadValue

Colour = str | tuple[int, ...]
"""A CSS name, "#rrggbb", "#rrggbbaa", or (r, g, b) or (r, g, b, a), each from 0 to 255."""

RGBA = tuple[int, int, int, int]

# Defaults use these, so they are answered without loading the table of names.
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
    from engine.assets.colour_names import CSS_COLOURS

    text = name.lower()
    try:
        return rgba(_numbers(f"#{CSS_COLOURS[text]}" if text in CSS_COLOURS else text))
    except (ValueError, OverflowError):
        from difflib import get_close_matches

        near = get_close_matches(text, list(CSS_COLOURS), n=1)
        cure = f"Did you mean {near[0]!r}?" if near else _CURE
        raise BadValue(f"{name!r} is not a colour. {cure}") from None


def _numbers(text: str) -> tuple[int, ...]:
    """The channels of a hex colour or a CSS function. Raises `ValueError` for anything else."""
    if text.startswith("#") and text[1:].isalnum():
        digits = text[1:]
        return tuple(bytes.fromhex(digits if len(digits) > 4 else "".join(2 * d for d in digits)))
    function, _, rest = text.partition("(")
    parts = [part.strip() for part in rest.removesuffix(")").split(",")]
    units = "".join("%" if part.endswith("%") else "n" for part in parts)
    match function, units, rest.endswith(")"):
        case ("rgb", "nnn", True) | ("rgba", "nnnn", True):
            return tuple(map(int, parts))
        case "rgb", "%%%", True:
            return tuple(int(int(part[:-1]) * 255 / 100 + 0.5) for part in parts)
        case "hsl" | "hsv" | "hsb", "n%%", True:
            from colorsys import hls_to_rgb, hsv_to_rgb

            hue, saturation, level = (float(part.rstrip("%")) for part in parts)
            if function == "hsl":
                channels = hls_to_rgb(hue / 360, level / 100, saturation / 100)
            else:
                channels = hsv_to_rgb(hue / 360, saturation / 100, level / 100)
            return tuple(int(channel * 255 + 0.5) for channel in channels)
    raise ValueError(text)
