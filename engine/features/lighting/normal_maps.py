"""Which way the surface faces at each pixel of an image."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue
from engine.core.systems import RESOURCES

Pair = tuple[Image, Image]


@dataclass(frozen=True, slots=True, init=False)
class NormalMaps:
    """A resource: `{image: normal map}`, for every sprite, tile and swarm that shows the image.

    Clips, and tuples of images, are paired frame by frame. Red is right and green is up.
    """

    pairs: tuple[Pair, ...]

    def __init__(self, pairs: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> None:
        try:
            given = [(a, b) for a, b in (pairs.items() if isinstance(pairs, Mapping) else pairs)]
        except (TypeError, ValueError):
            raise BadType("NormalMaps takes a dict. Write NormalMaps({image: normals}).") from None
        object.__setattr__(self, "pairs", tuple(p for pair in given for p in _paired(*pair)))


def _paired(looks: object, normals: object) -> Iterator[Pair]:
    images, maps = _frames(looks), _frames(normals)
    if len(images) != len(maps):
        raise BadValue(f"{len(images)} frames have {len(maps)} normal maps. Give one for each.")
    for image, normal_map in zip(images, maps, strict=True):
        if image.size != normal_map.size:
            raise BadValue(
                f"A {image.width}×{image.height} image has a normal map of "
                f"{normal_map.width}×{normal_map.height}. Make them one size."
            )
        yield image, normal_map


def _frames(look: object) -> tuple[Image, ...]:
    frames = look.frames if isinstance(look, Clip) else look
    frames = tuple(frames) if isinstance(frames, tuple | list) else (frames,)
    if not all(isinstance(frame, Image) for frame in frames):
        raise BadType(f"NormalMaps pairs Images, Clips or tuples of Images, not {look!r:.60}.")
    return frames


RESOURCES.add(NormalMaps)
