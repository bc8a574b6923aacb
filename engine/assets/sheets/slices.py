"""Aseprite's slices: named rectangles, with pivots and nine-patches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.assets.caches import bounded_cache
from engine.assets.decoders.aseprite.document import SliceKey, SliceTrack
from engine.assets.images.image import Image
from engine.assets.origins import recipe
from engine.assets.sizes import checked_size, nearest_samples
from engine.core.errors import BadValue
from engine.core.rect import Point, Rect

MAX_SLICE_FRAMES = 2**18


@dataclass(frozen=True, slots=True)
class Slice:
    """A rectangle of one `frame`, and the `text` of its user data.

    `pivot` and `center`, the middle of a nine-patch, count from the top left of `rect`.
    """

    frame: Image
    rect: Rect
    pivot: Point | None = None
    center: Rect | None = None
    text: str = ""

    @property
    def image(self) -> Image:
        """What the frame shows there. Any part outside the frame is clear."""
        return _cut(self.frame, *map(int, self.rect))

    @property
    def anchor(self) -> Point:
        """The `anchor` that puts the pivot of a Sprite of `image` at its Position."""
        if self.pivot is None:
            return 0.5, 0.5
        return self.pivot[0] / self.rect.w, self.pivot[1] / self.rect.h

    def stretched(self, w: int, h: int) -> Image:
        """`image` at that size. The corners around `center` keep theirs, if there is room."""
        center = self.center or Rect(0, 0, self.rect.w, self.rect.h)
        return _stretched(self.image, tuple(map(int, center)), *checked_size(w, h))


def slices_of(
    tracks: Sequence[SliceTrack], frames: Sequence[Image]
) -> dict[str, tuple[Slice | None, ...]]:
    """Each slice in every frame, with None where it is hidden. Raises `BadValue`."""
    if len(tracks) * len(frames) > MAX_SLICE_FRAMES:
        raise BadValue(f"Its slices times its frames are over {MAX_SLICE_FRAMES:,}. Split it.")
    slices = {}
    for track in tracks:
        keys, key, row = {key.frame: key for key in track.keys}, None, []
        for number, frame in enumerate(frames):
            key = keys.get(number, key)
            row.append(_slice(frame, key, track.text) if key and min(key.bounds[2:]) > 0 else None)
        if track.name not in slices:
            slices[track.name] = tuple(row)
    return slices


def _slice(frame: Image, key: SliceKey, text: str) -> Slice:
    return Slice(frame, Rect(*key.bounds), key.pivot, key.center and Rect(*key.center), text)


@bounded_cache
@recipe("Slice.image")
def _cut(frame: Image, x: int, y: int, w: int, h: int) -> Image:
    return Image(Image.solid(w, h, (0, 0, 0, 0)).pasted(frame, (-x, -y)).pixels)


@bounded_cache
@recipe("Slice.stretched")
def _stretched(image: Image, center: tuple[int, ...], w: int, h: int) -> Image:
    rows = _samples(image.height, center[1], center[3], h)
    return Image(image.pixels[np.ix_(rows, _samples(image.width, center[0], center[2], w))])


def _samples(old: int, start: int, length: int, new: int) -> list[int]:
    """Which of `old` pixels each of `new` shows, when only those from `start` may stretch."""
    start = min(max(start, 0), old - 1)
    end = min(max(start + length, start + 1), old)
    edges = [*range(start), *range(end, old)]
    if new < len(edges):
        return [edges[i] for i in nearest_samples(len(edges), new)]
    middle = [start + i for i in nearest_samples(end - start, new - len(edges))]
    return edges[:start] + middle + edges[start:]
