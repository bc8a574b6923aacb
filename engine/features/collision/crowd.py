"""Crowds: circles that push each other apart."""

from dataclasses import dataclass

import numpy as np

from engine.core.checks import number
from engine.core.errors import BadValue
from engine.core.schedule import drives
from engine.core.store.table import Floats, Slots
from engine.core.world import World
from engine.features.collision.bodies import check_length
from engine.features.collision.broad_phase import neighbours, overlapping
from engine.features.collision.collider import FAR
from engine.features.motion.position import Position, Still, coordinates

_NEIGHBOURS = 10
"""A member is pushed by about four times this many others at most, which bounds the cost."""
# Multiples of these, modulo 1, cover a square evenly and never repeat.
_SCATTER = np.array([[0.7548776662466927], [0.5698402909980532]])


@dataclass(frozen=True, slots=True)
class Crowd:
    """Keeps the entity's circle from overlapping those of the other members of the crowd."""

    radius: float
    mass: float = 1.0
    """The heavier of two gives way less. One with `math.inf` is never pushed."""

    def __post_init__(self) -> None:
        check_length(self.radius, "A Crowd's radius")
        if not number(self.mass, "A Crowd's mass") > 0:
            raise BadValue(f"A Crowd's mass is {self.mass!r}. Give a number above 0, or math.inf.")


def _radius_and_give(member: Crowd) -> tuple[float, float]:
    return member.radius, 1 / member.mass


@drives(Crowd, phase="physics", order=30)
def crowd_separate(world: World) -> None:
    """Push overlapping members of the Crowd apart, each by its own radius a tick at most.

    A lone pair is parted at once; a packed crowd loosens over several ticks.
    """
    table = world.table(Position, Crowd, without=(Still,))
    if len(table) < 2:
        return
    # In spawn order, so that sums round in the same way whatever the table's history.
    positions, slots = table.column(Position), table.order
    xy = coordinates(positions).take(slots, axis=1)
    real = (np.abs(xy) < FAR).all(axis=0)
    if not real.all():
        xy, slots = xy.compress(real, axis=1), slots[real]
        if len(slots) < 2:
            return
    radii, gives = table.packed(Crowd, _radius_and_give, 2).take(slots, axis=1)
    push = _pushes(xy, radii, gives)
    moved = np.flatnonzero(push.any(axis=0))
    xs, ys = (xy + push).take(moved, axis=1).tolist()
    for slot, x, y in zip(slots[moved].tolist(), xs, ys, strict=True):
        position = positions[slot]
        position.x = x
        position.y = y


def _close_pairs(xy: Floats, radii: Floats) -> tuple[Slots, Slots]:
    """Pairs that may overlap. Giants are searched apart, so that the rest have few neighbours."""
    is_giant = radii > 2 * np.partition(radii, len(radii) // 2)[len(radii) // 2]
    if not is_giant.any():
        return neighbours(xy, 2 * radii.max(), _NEIGHBOURS)
    giants, rest = np.flatnonzero(is_giant), np.flatnonzero(~is_giant)
    boxes = np.concatenate((xy - radii, xy + radii))
    i, j = overlapping(boxes.take(giants, axis=1), boxes.take(rest, axis=1))
    firsts, seconds = [giants[i]], [rest[j]]
    for group in (giants, rest):
        i, j = _close_pairs(xy.take(group, axis=1), radii[group])
        firsts.append(group[i])
        seconds.append(group[j])
    return np.concatenate(firsts), np.concatenate(seconds)


def _pushes(xy: Floats, radii: Floats, gives: Floats) -> Floats:
    i, j = _close_pairs(xy, radii)
    gaps, reach = xy.take(i, axis=1) - xy.take(j, axis=1), radii.take(i) + radii.take(j)
    squares = gaps[0] * gaps[0] + gaps[1] * gaps[1]
    close = np.flatnonzero(squares < reach * reach)
    i, j, gaps = i.take(close), j.take(close), gaps.take(close, axis=1)
    lengths = np.sqrt(squares.take(close))
    depths = reach.take(close) - lengths
    same = np.flatnonzero(lengths == 0)
    if len(same):
        # Those on one spot part in directions that come from their places in spawn order.
        scatter = _SCATTER * np.arange(len(radii)) % 1
        ways = scatter.take(i[same], axis=1) - scatter.take(j[same], axis=1)
        gaps[:, same], lengths[same] = ways, np.sqrt(ways[0] * ways[0] + ways[1] * ways[1])
    give = gives.take(i) + gives.take(j)
    gaps *= depths / (lengths * np.where(give > 0, give, 1))
    count = len(radii)
    push = np.array([np.bincount(i, way, count) - np.bincount(j, way, count) for way in gaps])
    # Full pushes from many sides at once would overshoot, and the crowd would tremble.
    contacts = np.bincount(i, minlength=count) + np.bincount(j, minlength=count)
    push = push * (gives / np.sqrt(np.maximum(contacts, 1)))
    length = np.sqrt(push[0] * push[0] + push[1] * push[1])
    return push * (radii / np.maximum(length, radii))  # type: ignore[no-any-return]
