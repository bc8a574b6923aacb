"""Fits the game's picture into a window of any shape."""

from engine.core.rect import Point

Size = tuple[int, int]


def letterbox(window: Size, game: Size) -> tuple[int, int, int, int]:
    """The largest centred area (x, y, w, h) of the window that has the game's shape."""
    scale = min(window[0] / game[0], window[1] / game[1])
    w, h = max(1, round(game[0] * scale)), max(1, round(game[1] * scale))
    return (window[0] - w) // 2, (window[1] - h) // 2, w, h


def to_game(point: Point, window: Size, game: Size) -> Point:
    """The game pixel under a point of the window, both measured from the top left."""
    x, y, w, h = letterbox(window, game)
    return (point[0] - x) * game[0] / w, (point[1] - y) * game[1] / h
