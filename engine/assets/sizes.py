"""Checks on the pixel sizes and offsets that images and masks are given."""

from numbers import Real

from engine.core.errors import BadType, BadValue

MAX_SIDE = 8192
"""The most pixels that an image or mask has on a side."""


def whole(value: object, what: str) -> int:
    """`value` as an int. 3.0 and numpy's numbers pass; 3.5 is an error that names `what`."""
    if type(value) is int:
        return value
    if not isinstance(value, Real):
        raise BadType(f"The {what} is {value!r}. Give a whole number.")
    if not float(value).is_integer():
        raise BadValue(f"The {what} is {value!r}. Give a whole number: round it first.")
    return int(float(value))


def checked_size(width: float, height: float, least: int = 1) -> tuple[int, int]:
    """The size as two ints, each from `least` to `MAX_SIDE`."""
    w, h = whole(width, "width"), whole(height, "height")
    if not (least <= w <= MAX_SIDE and least <= h <= MAX_SIDE):
        raise BadValue(f"The size is {w}×{h}. Keep each side from {least} to {MAX_SIDE} pixels.")
    return w, h


def checked_rect(rect: tuple[int, ...], size: tuple[int, int]) -> tuple[int, int, int, int]:
    """The rectangle (x, y, w, h) as ints, which must lie within something of that size."""
    x, y, w, h = (whole(value, "rectangle's corner or size") for value in rect)
    if not (0 <= x <= x + w <= size[0] and 0 <= y <= y + h <= size[1]):
        raise BadValue(
            f"The {w}×{h} rectangle at ({x}, {y}) is not within the {size[0]}×{size[1]} picture. "
            "Move or shrink it."
        )
    return x, y, w, h


def nearest_samples(old: int, new: int) -> list[int]:
    """Which of `old` pixels lies under the centre of each of `new` pixels, as a GPU picks it."""
    return [(2 * i + 1) * old // (2 * new) for i in range(new)]
