"""Entities that are attached to others."""

from dataclasses import dataclass, field, replace
from math import isfinite
from operator import index
from typing import TypeVar

from engine.core.errors import BadType, BadValue, choices
from engine.core.jumps import WATCHERS, has_jumped
from engine.core.rect import Point
from engine.core.schedule import drives
from engine.core.store.groups import Groups
from engine.core.world import World
from engine.features.drawing.inherited import Inherited
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.motion.position import Position, Rotation, Still
from engine.features.motion.wrap import ScreenWrap

Placing = TypeVar("Placing", Position, Rotation)
_INHERITABLE = ("scale", "flip", "alpha", "visible")
_NOTHING = Inherited()
_SHALLOW = 16


@dataclass(slots=True)
class Parent:
    """Keeps its entity at an offset from another, and despawns it when that one has gone."""

    entity: int
    offset: Point = (0, 0)
    rotate: bool = False
    """The offset turns with the parent's Rotation, and so does the entity."""
    degrees: float = 0
    """With `rotate`: the entity's angle from its parent's."""
    placed: bool = field(default=False, repr=False)
    inherit: bool | tuple[str, ...] = False
    """Which of "scale", "flip", "alpha" and "visible" the parent passes on. True is all four."""

    def __post_init__(self) -> None:
        try:
            self.entity = index(self.entity)
            dx, dy = self.offset
            finite = isfinite(dx + dy + self.degrees)
        except (TypeError, ValueError):
            raise BadType(f"{self!r} is wrong. Write Parent(entity_id, (dx, dy)).") from None
        if not finite:
            raise BadValue(f"{self!r} is nowhere. Give a finite offset and angle.")
        if not isinstance(self.inherit, bool):
            several = isinstance(self.inherit, tuple | list)
            self.inherit = tuple(self.inherit) if several else (str(self.inherit),)
            for name in self.inherit:
                if name not in _INHERITABLE:
                    raise BadValue(f"A child can't inherit {name!r}. {choices(name, _INHERITABLE)}")


def attach(
    world: World,
    child: int,
    parent: int,
    offset: Point | None = None,
    *,
    rotate: bool = False,
    inherit: bool | tuple[str, ...] = False,
) -> None:
    """Give `child` a Parent. With no offset it stays where it is. A cycle is refused."""
    _check_no_cycle(world, child, parent)
    turn = (world.find(parent, Rotation) if rotate else None) or Rotation()
    own = world.find(child, Rotation)
    link = Parent(parent, offset or (0, 0), rotate, inherit=inherit)
    passed = _passed_on(world, link) if inherit else _NOTHING
    link.degrees = (own.degrees - turn.degrees) * _handedness(passed) if own else 0
    if offset is None:
        here, there = world.get(child, Position), world.get(parent, Position)
        dx, dy = turned((here.x - there.x, here.y - there.y), Rotation(-turn.degrees))
        across, down = passed.placed((1, 1))
        link = replace(link, offset=(dx / (across or 1), dy / (down or 1)))
    world.add(child, link)


@drives(Parent, Inherited, phase="late", order=30)
def follow_parents(world: World) -> None:
    """Put each child in its place, parents first, and despawn those whose parent has gone."""
    if world.count(Inherited):
        links = [(entity, world.find(entity, Parent)) for entity, _ in world.query(Inherited)]
        for entity, found in links:
            if not (found and found.inherit):
                world.remove(entity, Inherited)
    waiting, jumped = dict(world.query(Parent)), set[int]()
    for entity, link in world.query(Parent):
        if entity not in waiting:
            continue
        if link.entity not in waiting:
            _follow(world, entity, waiting.pop(entity), jumped)
            continue
        chain: dict[int, Parent] = {}
        while entity in waiting:
            chain[entity] = waiting.pop(entity)
            entity = chain[entity].entity
        if entity in chain:
            raise _cycle([*chain, entity])
        for child in reversed(chain):
            _follow(world, child, chain[child], jumped)


class _Children(Groups):
    def keys_of(self, component: Parent) -> tuple[int]:
        return (component.entity,)


def _check_no_cycle(world: World, child: int, parent: int) -> None:
    world.find(child, Parent)  # Refuses what is no id.
    chain = {child: None}
    while (above := world.find(parent, Parent)) and parent not in chain:
        chain[parent] = None
        parent = above.entity
        # Only what has children can be an ancestor, so a long chain needn't be climbed for a leaf.
        if len(chain) == _SHALLOW and child not in world._groups(_Children, Parent).by_key:
            return
    if parent in chain:
        raise _cycle([*chain, parent])


def _cycle(chain: list[int]) -> BadValue:
    loop = " -> ".join(map(str, chain[chain.index(chain[-1]) :]))
    return BadValue(f"Entities {loop} form a cycle of parents. Remove the Parent from one of them.")


def _follow(world: World, entity: int, link: Parent, jumped: set[int]) -> None:
    anchor = world.find(link.entity, Position)
    if anchor is None:
        if not world.alive(link.entity):
            world.despawn(entity)
        return
    dx, dy = link.offset
    degrees = link.degrees
    if link.inherit:
        passed = _inherit(world, entity, link)
        (dx, dy), degrees = passed.placed(link.offset), degrees * _handedness(passed)
    if link.rotate:
        turn = world.find(link.entity, Rotation) or Rotation()
        dx, dy = turned((dx, dy), turn)
        _own(world, entity, Rotation).degrees = turn.degrees + degrees
    x, y = anchor.x + dx, anchor.y + dy
    position = _own(world, entity, Position)
    wrap = world.find(link.entity, ScreenWrap)
    crossed = wrap and (
        abs(x - position.x) > wrap.area.w / 2 or abs(y - position.y) > wrap.area.h / 2
    )
    if world.has(entity, Still) and (link.rotate or (x, y) != (position.x, position.y)):
        # Scenery is read again only when it is given a Position.
        world.add(entity, position)
    if crossed or not link.placed or link.entity in jumped:
        position.teleport(x, y)
        link.placed = True
        jumped.add(entity)
    else:
        position.x, position.y = x, y


def _inherit(world: World, entity: int, link: Parent) -> Inherited:
    passed, had = _passed_on(world, link), world.find(entity, Inherited) or _NOTHING
    if passed != had:
        world.add(entity, passed)
        # It changes sides at once, rather than being drawn on the way across.
        link.placed &= (passed.flip_x, passed.flip_y) == (had.flip_x, had.flip_y)
    return passed


def _passed_on(world: World, link: Parent) -> Inherited:
    """How the parent is drawn, as far as the child asks for it."""
    above = world.find(link.entity, Inherited) or _NOTHING
    (across, down), flips, alpha, visible = above.scale, (above.flip_x, above.flip_y), 1.0, True
    if sprite := world.find(link.entity, Sprite):
        across, down = across * sprite.scale_xy[0], down * sprite.scale_xy[1]
        flips = bool(sprite.flip_x) != flips[0], bool(sprite.flip_y) != flips[1]
        alpha, visible = sprite.alpha, sprite.visible
    elif text := world.find(link.entity, Text):
        across, down = across * text.scale, down * text.scale
        alpha, visible = text.alpha, text.visible
    wanted = link.inherit if isinstance(link.inherit, tuple) else _INHERITABLE
    return Inherited(
        (across, down) if "scale" in wanted else (1, 1),
        *(flips if "flip" in wanted else (False, False)),
        above.alpha * min(max(alpha, 0), 1) if "alpha" in wanted else 1,
        bool(above.visible and visible) or "visible" not in wanted,
    )


def _handedness(passed: Inherited) -> int:
    """In a mirror, angles go the other way."""
    return 1 if passed.flip_x == passed.flip_y else -1


def _unplace_children(world: World, since: int) -> None:
    for _, link, position in world.query(Parent, Position):
        if has_jumped(world.find(link.entity, Position), since) and not has_jumped(position, since):
            link.placed = False


WATCHERS.append(_unplace_children)


def _own(world: World, entity: int, kind: type[Placing]) -> Placing:
    component = world.find(entity, kind)
    if component is None:
        world.add(entity, kind())
        return world.get(entity, kind)
    return component


def turned(offset: Point, turn: Rotation) -> Point:
    """The offset turned clockwise by a rotation."""
    (dx, dy), (cos, sin) = offset, turn.direction
    return dx * cos - dy * sin, dx * sin + dy * cos
