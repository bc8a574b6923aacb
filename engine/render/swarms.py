"""Draws swarms: each is one batch, made of its own columns with no copy."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.assets.images.image import Image
from engine.core.pace import drawn_between
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.swarms.swarm import Swarm
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher, Run
from engine.render.frame import ADDITIVE, CLIPPED, Batch, Kind, Lens, Looks, Shading, pack_look

_WHITE = (255, 255, 255, 255)


@dataclass(slots=True)
class _Dressed:
    """A swarm's looks, and what they were made from, which keeps its images in the atlas."""

    images: tuple[Image, ...]
    additive: bool
    wrap: Rect | None
    looks: Looks

    def fits(self, swarm: Swarm) -> bool:
        same = self.additive == _adds(swarm) and self.wrap == swarm.wrap
        return same and self.images is swarm.images


def _adds(swarm: Swarm) -> bool:
    return swarm.additive and not swarm.multiply


class Swarms(Batcher):
    """The swarms of one world."""

    kind = Kind.SWARMS

    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._dressed: dict[int, _Dressed] = {}
        self._items: list[tuple[Swarm, Looks]] = []
        self._lead = 0.0

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        rows = world.query(Swarm)
        self._dressed = {entity: self._dress(entity, swarm) for entity, swarm in rows}
        shown = [(swarm, self._dressed[e].looks) for e, swarm in rows if swarm.visible and swarm]
        self._items = sorted(shown, key=lambda item: (item[0].screen, item[0].layer))
        share, ticks = drawn_between(world, alpha)
        self._lead = (share - 1) * ticks * world.dt if Swarm in world._schedule.driven else 0
        return [Run(s.screen, s.layer, at, at + 1) for at, (s, _) in enumerate(self._items)]

    def batches(self, start: int, stop: int, lens: Lens) -> Iterator[Batch]:
        for swarm, looks in self._items[start:stop]:
            columns, count = swarm.columns, len(swarm.images)
            frames = columns.get("frame") if count > 1 else None
            if frames is not None and frames.max() >= count:
                frames = frames % np.uint32(count)
            yield Batch(
                looks,
                lens,
                columns["x"],
                columns["y"],
                look=frames,
                degrees=columns.get("degrees"),
                scale=columns.get("scale"),
                alpha=columns.get("alpha"),
                tint=columns.get("tint"),
                velocity=(columns["vx"], columns["vy"]) if self._lead else None,
                lead=self._lead,
                wraps=looks.clipped,
                shading=Shading(multiplies=True) if swarm.multiply else None,
            )

    def _dress(self, entity: int, swarm: Swarm) -> _Dressed:
        known = self._dressed.get(entity)
        if known and known.fits(swarm):
            return known
        area = swarm.wrap or Rect(0, 0, 0, 0)
        flags = (ADDITIVE if _adds(swarm) else 0) | (CLIPPED if swarm.wrap else 0)
        clip = area.left, area.top, area.right, area.bottom
        packed = [
            pack_look(-w / 2, -h / 2, w, h, x, y, w, h, *_WHITE, page, flags, 0, *clip)
            for x, y, w, h, page in map(self.atlas.region, swarm.images)
        ]
        looks = Looks()
        looks.clipped = swarm.wrap is not None
        looks.write(list(range(len(packed))), b"".join(packed))
        return _Dressed(swarm.images, _adds(swarm), swarm.wrap, looks)
