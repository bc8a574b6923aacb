"""What ground that moves does to a box: carries it, pushes it, or crushes it."""

from collections.abc import Container

from engine.core.rect import Point
from engine.features.ground.mover import Mover
from engine.features.ground.pieces import SLACK, Bounds
from engine.features.ground.terrain import Ground, Terrain

_PASSES = 3


def ride(mover: Mover, terrain: Terrain, rests: bool, but: Container[int]) -> int | None:
    """Move a box with the ground that has moved. Gives the entity that crushes it, if one does.

    The ground is at its new place already. So the box's move is judged as each piece of ground
    sees it: from where the box would be had it gone along, to where it is.
    """
    moves, origin = terrain.moves, (mover.at[0], mover.at[1])

    def moving() -> list[Ground]:
        found = terrain.near(_covered(mover, origin))
        return [g for g in found if g.entity in moves and g.entity not in but]

    def along(ground: Ground) -> Mover:
        dx, dy = moves[ground.entity]
        return Mover(ground.pieces, (origin[0] + dx, origin[1] + dy), mover.rules)

    if not (grounds := moving()):
        return None
    mover.among(terrain.gatherer(lambda entity: entity not in moves and entity not in but))
    if rests and (down := mover.down):
        under = [g for g in grounds if along(g).cast((0, down), SLACK)]
        if under and mover.cast((0, down), SLACK):
            # It has a foot on still ground too, and goes with whichever is under its middle.
            under = [
                g for g in under if 0 <= origin[0] + moves[g.entity][0] - g.bounds()[0] <= _width(g)
            ]
        if under:
            x, y = along(min(under, key=lambda g: moves[g.entity][1] * down)).at
            mover.travel((x, y))
    pusher = None
    for _ in range(_PASSES):
        pusher = None
        for ground in moving():
            seen, (x, y) = along(ground), mover.at
            seen.nudge = 0
            seen.travel((x, y))
            if abs(seen.at[0] - x) + abs(seen.at[1] - y) > SLACK:
                mover.travel((seen.at[0], seen.at[1]))
                if not (seen.stops and all(piece.one_way for piece in seen.stops.values())):
                    pusher = ground.entity
        if pusher is None:
            break
    mover.stops.clear()
    return pusher


def _width(ground: Ground) -> float:
    left, _, right, _ = ground.bounds()
    return right - left


def _covered(mover: Mover, origin: Point) -> Bounds:
    (x, y), w, h = mover.at, mover.half[0] + 1, mover.half[1] + 1
    return (
        min(x, origin[0]) - w,
        min(y, origin[1]) - h,
        max(x, origin[0]) + w,
        max(y, origin[1]) + h,
    )
