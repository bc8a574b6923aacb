"""The panes of a world that has lights."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.render.atlas import Atlas
from engine.render.frame import Lens, Pane, Rgba
from engine.render.lights import Lights

Shown = Sequence[tuple[Any, Lens]]
"""Things that have a `layer`, back to front, each with its lens."""


class LitPanes:
    """Makes one frame's panes for one world. `backdrop` is the colour that is behind it, if any."""

    def __init__(
        self,
        world: World,
        alpha: float,
        atlas: Atlas,
        backdrop: Rgba | None,
        batches_of: Callable[[Shown], list[Any]],
    ) -> None:
        self._batches_of = batches_of
        self._world, self._lights = world, world.cache(Lights)
        self._lights.prepare(world, alpha, atlas)
        self._backdrop = backdrop if backdrop and backdrop[3] == 255 else None
        self._covered: list[Rect] = []

    def pane(
        self,
        area: Rect,
        background: Rgba | None,
        lens: Lens,
        shown: Shown,
        layers: Point | None = None,
    ) -> Pane:
        """A pane in which the background, and every layer that isn't unlit, takes the light.

        A camera whose `layers` are just one unlit layer, such as a map's, takes no light at all.
        """
        unlit, batches = self._lights.ambient.unlit, []
        is_bare = not any(map(area.overlaps, self._covered))
        self._covered.append(area)
        for is_lit, items in groupby(shown, lambda pair: pair[0].layer not in unlit):
            drawn = self._batches_of([*items])
            batches += [replace(batch, lit=True) for batch in drawn] if is_lit else drawn
        if layers and layers[0] == layers[1] and layers[0] in unlit:
            return Pane(area, background, batches)
        # The game's own background is drawn again, so that light falls on it too.
        background = background or (self._backdrop if is_bare else None)
        return Pane(area, background, batches, lighting=self._lights.through(self._world, lens))
