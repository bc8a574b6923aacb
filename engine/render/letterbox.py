"""Fits the game's picture into a window of any shape."""

from math import ceil

from engine.core.rect import Point
from engine.render.frame import Frame

Size = tuple[int, int]
Area = tuple[int, int, int, int]


def letterbox(window: Size, game: Size) -> Area:
    """The largest centred area (x, y, w, h) of the window that has the game's shape."""
    scale = min(window[0] / game[0], window[1] / game[1])
    w, h = max(1, round(game[0] * scale)), max(1, round(game[1] * scale))
    return (window[0] - w) // 2, (window[1] - h) // 2, w, h


def opening_size(screen: Size, game: Size, smooth: bool) -> Size:
    """The size of a new window: as large as leaves some desktop, in whole multiples if it can."""
    scale = room = 0.85 * min(screen[0] / game[0], screen[1] / game[1])
    if not smooth and room >= 1:
        larger = int(room) + 1
        if int(room) >= 0.8 * room:
            scale = int(room)
        elif larger * game[0] <= screen[0] and larger * game[1] <= 0.9 * screen[1]:
            scale = larger
    return max(1, round(game[0] * scale)), max(1, round(game[1] * scale))


def margins(window: Size, game: Size) -> Size:
    """How many game pixels it takes, on each side of the letterboxed game, to fill the window."""
    _, _, w, h = letterbox(window, game)
    across, down = (window[0] - w) / w * game[0], (window[1] - h) / h * game[1]
    # A window that is a mere slit mustn't ask for a vast picture.
    most = 2 * max(game)
    return min(ceil(across / 2), most), min(ceil(down / 2), most)


def area_for(frame: Frame, game: Size, area: Area) -> Area:
    """Where a frame goes, margins and all, if the game's own part of it is to fill that area."""
    x, y, w, h = area
    wide, tall = round(w * frame.size[0] / game[0]), round(h * frame.size[1] / game[1])
    # A picture that was drawn for this window is copied pixel for pixel.
    if max(abs(frame.resolution[0] - wide), abs(frame.resolution[1] - tall)) <= 2:
        wide, tall = frame.resolution if frame.density != 1 else (wide, tall)
    return x + (w - wide) // 2, y + (h - tall) // 2, wide, tall


def to_game(point: Point, window: Size, game: Size) -> Point:
    """The game pixel under a point of the window, both measured from the top left."""
    x, y, w, h = letterbox(window, game)
    return (point[0] - x) * game[0] / w, (point[1] - y) * game[1] / h
