"""Shapes that are drawn for one tick. They need no entity and are no part of a game's state."""

from collections.abc import Iterable
from functools import lru_cache
from math import isfinite
from typing import Any

from engine.assets.colour import Colour, rgba
from engine.assets.images.image import Image
from engine.core.draw_list import DrawList as DrawList
from engine.core.draw_list import draw_list as draw_list
from engine.core.errors import BadType, BadValue
from engine.core.rect import Point
from engine.core.world import World
from engine.features.motion.position import Position

RECT, LINE, CIRCLE, POLYGON, LABEL, IMAGE = range(6)
KIND, SCREEN, LAYER, FOLLOW, COLOUR, WIDTH, NUMBERS = range(7)
FIELDS = NUMBERS + 4

Box = tuple[float, float, float, float]


def draw_rect(
    world: World,
    rect: Box,
    colour: Colour,
    *,
    outline: float = 0,
    layer: float = 0,
    screen: bool = False,
    follow: int | None = None,
) -> None:
    """Draw a Rect, or (x, y, w, h), for this tick. One with no area draws nothing.

    It is filled, or has only a border `outline` thick inside its edge. With `screen` it is in
    screen pixels, over all cameras' views. With `follow` it is measured from that entity's
    Position, and moves between ticks exactly as the entity's sprite does.
    """
    try:
        x, y, w, h = rect
        fine = isfinite(x + y + w + h + outline + layer) and outline >= 0
    except (TypeError, ValueError):
        fine = False
    if not fine:
        raise _refusal("draw_rect", "(x, y, w, h)", rect, outline, layer)
    mark = RECT, screen, layer, _id(follow), packed(colour), outline, x, y, w, h
    draw_list(world).marks += mark


def draw_line(
    world: World,
    start: Point | Position,
    end: Point | Position,
    colour: Colour,
    *,
    width: float = 1,
    layer: float = 0,
    screen: bool = False,
    follow: int | None = None,
) -> None:
    """Draw a line that covers both its ends, one pixel wide at least. See `draw_rect`."""
    first, last = _points("draw_line", (start, end), width, layer)
    mark = LINE, screen, layer, _id(follow), packed(colour), width, *first, *last
    draw_list(world).marks += mark


def draw_circle(
    world: World,
    center: Point | Position,
    radius: float,
    colour: Colour,
    *,
    outline: float = 0,
    layer: float = 0,
    screen: bool = False,
    follow: int | None = None,
) -> None:
    """Draw a disc, or a ring `outline` thick inside its edge. See `draw_rect`."""
    try:
        (x, y), _ = _points("draw_circle", (center, (radius, 0)), outline, layer)
    except BadValue:
        raise _refusal(
            "draw_circle", "(x, y) and a radius", (center, radius), outline, layer
        ) from None
    mark = CIRCLE, screen, layer, _id(follow), packed(colour), outline, x, y, radius, 0
    draw_list(world).marks += mark


def draw_polygon(
    world: World,
    points: Iterable[Point | Position],
    colour: Colour,
    *,
    outline: float = 0,
    layer: float = 0,
    screen: bool = False,
    follow: int | None = None,
) -> None:
    """Draw a closed shape, which may be concave or cross itself. See `draw_rect`.

    An `outline` is centred on the edges, as lines between the points would be.
    """
    corners = _points("draw_polygon", points, outline, layer)
    if len(corners) < 3:
        raise BadValue(f"A polygon needs 3 points or more, not {len(corners)}. Use draw_line.")
    drawn = draw_list(world)
    index = len(drawn.extras)
    drawn.marks += POLYGON, screen, layer, _id(follow), packed(colour), outline, 0, 0, 0, index
    drawn.extras.append(corners)


def draw_image(
    world: World,
    center: Point | Position,
    image: Image,
    tint: Colour = "white",
    *,
    layer: float = 0,
    screen: bool = False,
    follow: int | None = None,
) -> None:
    """Draw an image as a Sprite there would be, in turn with the shapes. See `draw_rect`."""
    if not isinstance(image, Image):
        raise BadType(f"draw_image takes a point and then an Image, not {image!r:.60}.")
    [(x, y)] = _points("draw_image", [center], 0, layer)
    drawn = draw_list(world)
    drawn.marks += IMAGE, screen, layer, _id(follow), packed(tint), 0, x, y, 0, len(drawn.extras)
    drawn.extras.append(image)


def packed(colour: Colour) -> int:
    """A colour's four bytes as one number, red lowest."""
    try:
        return _packed(colour)
    except TypeError:
        return _packed(rgba(colour))


@lru_cache(maxsize=1024)
def _packed(colour: Colour) -> int:
    return int.from_bytes(rgba(colour), "little")


def _id(follow: int | None) -> int:
    try:
        return 0 if follow is None else follow.__index__()
    except AttributeError:
        raise BadType(f"Can't follow {follow!r:.60}. Give an entity's id.") from None


def _points(call: str, given: Iterable[Any], width: float, layer: float) -> list[Point]:
    try:
        points, total = [], 0.0 + width + layer
        for x, y in given:
            points.append((x, y))
            total += x + y
        if isfinite(total) and width >= 0:
            return points
    except (TypeError, ValueError):
        pass
    raise _refusal(call, "(x, y) points", given, width, layer)


def _refusal(call: str, wanted: str, given: object, width: object, layer: object) -> BadValue:
    return BadValue(
        f"{call} got {given!r:.80} with thickness {width!r} and layer {layer!r}. "
        f"Give {wanted} in finite numbers, and a thickness from 0 up."
    )
