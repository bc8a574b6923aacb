"""The shapes that a world's systems have drawn. They are no part of a game's state."""

from typing import Any


class DrawList:
    """What was drawn on one tick, as a flat list with a fixed count of numbers to a shape.

    A polygon's points and an image are in `extras`; the last number is the index.
    """

    __slots__ = ("extras", "fleeting", "marks", "tick")

    def __init__(self) -> None:
        self.tick = 0
        self.marks: list[float] = []
        self.extras: list[Any] = []
        self.fleeting: list[tuple[int, int, int]] = []
        """What real-time systems drew: where its marks start and stop, and its extras start."""

    def drop_fleeting(self) -> None:
        """Forget what real-time systems drew, since they are about to draw again."""
        while self.fleeting:
            start, stop, first_extra = self.fleeting.pop()
            if stop == len(self.marks):
                del self.extras[first_extra:]
            del self.marks[start:stop]


def draw_list(world: Any) -> DrawList:
    """The shapes of the world's latest tick."""
    drawn: DrawList = world.cache(DrawList)
    if drawn.tick != world.tick:
        drawn.tick, drawn.marks, drawn.extras, drawn.fleeting = world.tick, [], [], []
    return drawn
