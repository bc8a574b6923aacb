"""Which batchers a world needs. One is loaded and made only when its kind of thing first shows."""

from pkgutil import resolve_name
from typing import Any

from engine.core.schedule import load_feature_of
from engine.core.world import World
from engine.features.drawing.drawers import DRAWERS
from engine.features.drawing.shapes import draw_list
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher

_SHAPES = "engine.render.shapes:Shapes"


class _Batchers:
    """A world's batchers. A sprite reports its changes to only one, so there is only one set."""

    def __init__(self) -> None:
        self.atlas: Atlas | None = None
        self.by_name: dict[str, Any] = {}
        self.known: set[type] = set()
        self.registered = 0

    def restored(self) -> None:
        """To a batcher, a restore is like any other change to the world."""

    def named(self, name: str) -> Any:
        """The batcher of that class, which is made if there is none."""
        if name not in self.by_name:
            self.by_name[name] = resolve_name(name)(self.atlas)
        return self.by_name[name]

    def cover(self, kinds: set[type]) -> None:
        """Make what it takes to draw these kinds of component."""
        for kind in kinds:
            load_feature_of(kind)
        self.known, self.registered = kinds, len(DRAWERS)
        # Two kinds on one entity are drawn in this order, which imports must not decide.
        drawn = sorted(kinds & DRAWERS.keys(), key=lambda k: (k.__qualname__, k.__module__))
        for kind in drawn:
            if isinstance(drawer := DRAWERS[kind], str):
                self.named(drawer)
        if by_function := [kind for kind in drawn if callable(DRAWERS[kind])]:
            self.named(_SHAPES).kinds = by_function


def batchers_of(world: World, atlas: Atlas) -> list[Batcher]:
    """The batchers of all the kinds of thing that the world has shown."""
    batchers = world.cache(_Batchers)
    if batchers.atlas is not atlas:
        batchers.atlas, batchers.by_name, batchers.known = atlas, {}, set()
    if batchers.registered != len(DRAWERS) or not batchers.known.issuperset(world._members):
        batchers.cover(batchers.known.union(world._members))
    if _SHAPES not in batchers.by_name and (draw_list(world).marks or world._schedule.drawing):
        batchers.named(_SHAPES)
    return list(batchers.by_name.values())
