"""Shots that take pixels out of what they hit."""

from dataclasses import dataclass
from math import floor

import numpy as np

from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue
from engine.core.rect import Point
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.collision.bodies import Body, middle, overlap, pixels_in
from engine.features.collision.collider import Collider, collider_of
from engine.features.collision.pairs import touching
from engine.features.collision.poses import posed
from engine.features.collision.sweep import first_impact


@dataclass(frozen=True, slots=True)
class Destructible:
    """Lets `mask_damage` take pixels out of the entity's Mask, and out of its Sprite with them."""


@dataclass(frozen=True, slots=True)
class Damaging:
    """Erases the pixels that the entity's collider overlaps in each Destructible."""

    blast: Mask | None = None
    """Also erased from what it hits, centred on the shot."""
    swept: bool = False
    """Hit the first thing on the way that its Velocity has just carried it, where they met."""

    def __post_init__(self) -> None:
        if not isinstance(self.blast, Mask | None):
            raise BadType(f"A blast is a Mask, not {self.blast!r}. Try Mask.circle(radius).")


@dataclass(frozen=True, slots=True)
class Damaged:
    """A shot has hit a Destructible. The shot lives on, unless a handler despawns it."""

    target: int
    shot: int
    point: Point
    """The centre of the shot, and so of its blast, when it hit."""
    pixels: int
    """How many pixels the target's mask lost to this shot."""
    destroyed: bool
    """Whether this shot took the last of them."""


@drives(Destructible, phase="late", order=40, moves=False)
def mask_damage(world: World) -> None:
    """Judge every Damaging against every Destructible, then erase what was hit.

    All of a tick's shots meet their targets as they were before it. Emits a `Damaged` for each hit.
    """
    for entity, _ in world.query(Destructible, without=(Mask,)):
        raise BadValue(
            f"Entity {entity} is Destructible but has no Mask. Add Mask.from_image(...)."
        )
    if not world.count(Damaging):
        return
    hits = _hits(world)
    for _, target, _, _ in hits:
        if target.sprite and target.sprite.image.size != target.mask.size:
            raise BadValue(
                f"Entity {target.entity}'s Mask and Sprite differ in size, so its picture can't "
                "follow the damage. Use Mask.from_image with the sprite's image."
            )
    for shot, target, body, frame in hits:
        mask, lost = _erased(world.get(target.entity, Mask), target, body, frame)
        x, y = middle(body)
        # The margin keeps rounding from putting a centre on a whole pixel into the one before.
        column, row = floor(x + 1e-9), floor(y + 1e-9)
        if type(body[4]) is Mask:
            x, y = column, row
        if blast := world.get(shot, Damaging).blast:
            left, top = column - blast.width // 2, row - blast.height // 2
            area = left, top, left + blast.width, top + blast.height, blast
            mask, blasted = _erased(mask, target, area, frame)
            lost += blasted
        if lost:
            world.add(target.entity, mask)
            if target.sprite:
                target.sprite.image = target.sprite.image.cut(mask)
        world.emit(Damaged(target.entity, shot, (x, y), lost, lost > 0 and not any(mask.bits)))


def _hits(world: World) -> list[tuple[int, Collider, Body, Body]]:
    """Each shot with its target, and their two bodies as they met."""
    hits: list[tuple[int, Collider, Body, Body]] = []
    for shot, entity in touching(world, Damaging, Destructible, swept=False, both_ways=True):
        if not world.get(shot, Damaging).swept:
            target, bodies = collider_of(world, entity), collider_of(world, shot).bodies()
            met = [(a, b) for a in bodies for b in target.bodies() if overlap(a, b)]
            hits.append((shot, target, *met[0]))
    flying = {shot for shot, damaging in world.query(Damaging) if damaging.swept}
    if flying:
        for shot, entity in touching(world, Damaging, Destructible, swept=True, both_ways=True):
            target = collider_of(world, entity)
            if shot in flying and (hit := first_impact(collider_of(world, shot), target)):
                flying.remove(shot)
                hits.append((shot, target, hit.a, hit.b))
    return hits


def _erased(mask: Mask, target: Collider, body: Body, frame: Body) -> tuple[Mask, int]:
    """The target's own mask without the pixels that show under a body, and how many went."""
    hole, offset = pixels_in(body, frame)
    pose = target.turned_pose()
    if not pose.keeps_pixels:
        _, left, top = posed(target.mask, pose)
        ys, xs = np.nonzero(hole.to_array())
        columns, rows = pose.sources(mask.size, xs + (offset[0] + left), ys + (offset[1] + top))
        inside = (columns >= 0) & (columns < mask.width) & (rows >= 0) & (rows < mask.height)
        cells = np.zeros((mask.height, mask.width), np.bool_)
        cells[rows[inside], columns[inside]] = True
        hole, offset = Mask.from_array(cells), (0, 0)
    return mask.erase(hole, offset), mask.overlap_area(hole, offset)
