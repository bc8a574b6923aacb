"""Components, such as tile maps, that are many bodies at once to rays and queries."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from engine.core.rect import Cell
from engine.core.world import World
from engine.features.collision.solid import Solid
from engine.features.motion.position import Position

if TYPE_CHECKING:
    from engine.features.collision.bodies import Body

Span = tuple[float, float, float, float]

REGIONS: dict[type[Any], str] = {}
"""Each such kind's `Region` as "module:Class", which takes (world, entity, component)."""


class Region(Protocol):
    """The bodies of one such component, where they are now."""

    bounds: Span
    stride: float
    """How much of a ray is worth trying at once."""

    def within(self, span: Span) -> "Iterator[tuple[Body, Cell, bool]]":
        """The bodies that may touch a span, each with its cell and whether it is one-way."""


def regions(world: World, kind: type) -> Iterator[tuple[int, Region]]:
    """Those that a query of that kind sees. All are ground, and need no Position."""
    for held, name in REGIONS.items():
        if held in world._members:
            for entity, component in world.query(held):
                if kind is Position or kind is Solid or world.has(entity, kind):
                    yield entity, _resolved(name)(world, entity, component)


@cache
def _resolved(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)
