"""What each kind of drawable thing gives to the painter."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, NamedTuple

import numpy as np

from engine.core.world import World
from engine.render.atlas import Atlas
from engine.render.frame import Batch, Column, Figures, Kind, Lens, Triangles


class Run(NamedTuple):
    """A stretch of a batcher's items, from `start` up to `stop`, that share a layer."""

    screen: bool
    layer: float
    start: int
    stop: int


class Batcher:
    """Draws one kind of thing for one world, and keeps whatever makes that quick."""

    kind: ClassVar[Kind]

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        """Once a frame: number the items by (screen, layer, spawn order) and give their runs.

        `alpha` is how far the picture is from the previous tick (0) to the latest (1).
        Keep no reference to the world, or it would never be freed.
        """
        raise NotImplementedError

    def batches(self, start: int, stop: int, lens: Lens) -> Iterable[Batch | Triangles | Figures]:
        """Draw those items through a lens. Neighbouring runs are asked for together."""
        raise NotImplementedError


def runs_of(screens: Column, layers: Column) -> Iterator[Run]:
    """The runs of items that are already sorted by (screen, layer)."""
    if not len(layers):
        return
    if screens[0] == screens[-1] and layers[0] == layers[-1]:
        yield Run(screens.item(0), layers.item(0), 0, len(layers))
        return
    changes = (layers[1:] != layers[:-1]) | (screens[1:] != screens[:-1])
    edges: list[Any] = [0, *(np.flatnonzero(changes) + 1).tolist(), len(layers)]
    starts = edges[:-1]
    yield from map(Run, screens[starts].tolist(), layers[starts].tolist(), starts, edges[1:])
