"""Draws the layers of an Aseprite document into one picture for each frame."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.decoders.aseprite.document import (
    CURE,
    Cel,
    Content,
    Layer,
    SpriteFile,
    SpriteFrame,
    TileBits,
    Tiles,
)
from engine.assets.decoders.blend_modes import Pixels, blend, times
from engine.assets.decoders.limits import MAX_PIXELS, check_frames
from engine.core.errors import BadValue, NotFound, choices

MAX_DRAWN_PIXELS = 2**27
"""All that is unpacked and drawn. Blend modes and groups are dearer, and count several times."""
MAX_TILE_MAP_PIXELS = 4096**2

_MODE_COST = 4
_GROUP_COST = 2
_LEAST_COST = 1024


def flatten(
    document: SpriteFile, frames: Sequence[SpriteFrame], chosen: Sequence[str] | None = None
) -> list[Pixels]:
    """The RGBA picture of each frame. Frames whose cels are all linked share one array.

    With `chosen`, only the layers and groups of those names show, even if they are hidden.
    Raises `NotFound` for a name that none has, and `BadValue` for a damaged or huge sprite.
    """
    check_frames(len(frames), len(frames) * document.width * document.height)
    shown = _shown(document.layers, chosen)
    stacks = [
        (tuple(cel for cel in frame.cels.values() if cel.layer in shown), frame.palette)
        for frame in frames
    ]
    painter = _Painter(document)
    distinct = dict.fromkeys(stacks)
    painter.check([cels for cels, _ in distinct])
    pictures = {stack: painter.picture(*stack) for stack in distinct}
    return [pictures[stack] for stack in stacks]


def _shown(layers: list[Layer], chosen: Sequence[str] | None) -> set[Layer]:
    picked: set[Layer] = set()
    for name in chosen or ():
        if not (named := [layer for layer in layers if name in (layer.name, layer.path)]):
            known = choices(name, [layer.name for layer in layers])
            raise NotFound(f"It has no layer {name!r}. {known}")
        picked.update(named)
    shown = set(picked)
    for layer in layers:
        if layer.visible and (layer.groups[-1] in shown if layer.groups else chosen is None):
            shown.add(layer)
    return shown


class _Painter:
    def __init__(self, document: SpriteFile) -> None:
        self._document = document
        self._tiles: dict[Tiles, NDArray[Any]] = {}

    def check(self, stacks: list[tuple[Cel, ...]]) -> None:
        """Refuse what would take too long or too much memory, from the stated sizes alone."""
        canvas = max(self._document.width * self._document.height, _LEAST_COST)
        cost, tilesets = 0, set()
        for cels in stacks:
            for cel in cels:
                pixels = cel.content.width * cel.content.height
                if cel.content.tile_bits:
                    tilesets.add(tiles := self._tileset(cel.layer))
                    pixels *= tiles.width * tiles.height
                    if pixels > MAX_TILE_MAP_PIXELS:
                        raise BadValue(
                            f"A tile map has over {MAX_TILE_MAP_PIXELS:,} pixels. Split the sprite."
                        )
                if pixels > MAX_PIXELS:
                    raise BadValue(f"A cel has over {MAX_PIXELS:,} pixels. Crop the sprite.")
                cost += max(pixels, _LEAST_COST) * _cost(cel.layer)
            if self._document.composes_groups:
                groups = {group for cel in cels for group in cel.layer.groups}
                cost += canvas * sum(_GROUP_COST * _cost(group) for group in groups)
        cost += sum(t.content.width * t.content.height * _MODE_COST for t in tilesets if t.content)
        if cost > MAX_DRAWN_PIXELS:
            raise BadValue(
                f"Its layers hold over {MAX_DRAWN_PIXELS:,} pixels in all the frames. "
                "Merge layers, or split the sprite."
            )

    def picture(self, cels: Sequence[Cel], palette: bytes, depth: int = 0) -> Pixels:
        canvas = np.zeros((self._document.height, self._document.width, 4), np.uint8)
        for part in self._back_to_front(cels, depth):
            if isinstance(part, list):
                group = part[0].layer.groups[depth]
                blend(canvas, self.picture(part, palette, depth + 1), group.opacity, group.mode)
            else:
                self._draw(canvas, part, palette)
        return canvas

    def _back_to_front(self, cels: Sequence[Cel], depth: int) -> Iterator[Cel | list[Cel]]:
        """The cels, with those of a group that is flattened first in a list of their own."""
        parts: dict[tuple[int, int], Any] = {}
        for cel in cels:
            if self._document.composes_groups and depth < len(cel.layer.groups):
                parts.setdefault((cel.layer.groups[depth].index, 0), []).append(cel)
            else:
                parts[cel.layer.index + cel.z_index, cel.z_index] = cel
        return (parts[order] for order in sorted(parts))

    def _draw(self, canvas: Pixels, cel: Cel, palette: bytes) -> None:
        content = cel.content
        if content.tile_bits:
            values = self._tile_map(cel, content.tile_bits)
        else:
            values = _unpacked(content, self._document.pixel_bytes)
        left, top = max(cel.x, 0), max(cel.y, 0)
        right = min(cel.x + values.shape[1], canvas.shape[1])
        bottom = min(cel.y + values.shape[0], canvas.shape[0])
        if left < right and top < bottom:
            seen = values[top - cel.y : bottom - cel.y, left - cel.x : right - cel.x]
            over, opacity = self._rgba(seen, cel.layer, palette), cel.layer.opacity
            blend(canvas[top:bottom, left:right], over, times(cel.opacity, opacity), cel.layer.mode)

    def _rgba(self, values: NDArray[Any], layer: Layer, palette: bytes) -> Pixels:
        if values.itemsize == 1:
            colours = np.frombuffer(palette, "<u4").copy()
            if not layer.background:
                colours[self._document.clear_index] = 0
            values = colours[values]
        channels: Pixels = values[:, :, None].view(np.uint8)
        return channels.take([0, 0, 0, 1], axis=2) if channels.shape[2] == 2 else channels

    def _tileset(self, layer: Layer) -> Tiles:
        tiles = self._document.tilesets.get(-1 if layer.tileset is None else layer.tileset)
        if not tiles or not tiles.content:
            raise BadValue(f"The tiles of the layer {layer.name!r:.60} aren't in the file. {CURE}")
        return tiles

    def _tile_map(self, cel: Cel, bits: TileBits) -> NDArray[Any]:
        tiles = self._tileset(cel.layer)
        w, h, size = tiles.width, tiles.height, self._document.pixel_bytes
        clear = self._document.clear_index if size == 1 else 0
        if tiles.content and tiles not in self._tiles:
            # One more, clear tile stands for any number that the tileset lacks.
            blank = np.full((h, w), clear, f"<u{size}")
            self._tiles[tiles] = np.vstack([_unpacked(tiles.content, size), blank])
        pictures = self._tiles[tiles].reshape(-1, h, w)
        cells = _unpacked(cel.content, bits.size).astype(np.uint32)
        placed = pictures[np.minimum(cells & bits.number, len(pictures) - 1)]
        if (turned := cells & bits.flip_diagonal != 0).any():
            side = min(w, h)
            squares = placed[turned][:, :side, :side].swapaxes(1, 2)
            placed[turned] = clear
            placed[:, :, :side, :side][turned] = squares
        for bit, axis in (bits.flip_x, 2), (bits.flip_y, 1):
            flipped = cells & bit != 0
            placed[flipped] = np.flip(placed[flipped], axis)
        whole: NDArray[Any] = placed.swapaxes(1, 2).reshape(len(cells) * h, cells.shape[1] * w)
        return whole


def _cost(layer: Layer) -> int:
    return 1 if layer.mode == "normal" else _MODE_COST


def _unpacked(content: Content, size: int) -> NDArray[Any]:
    """One whole number of `size` bytes for each pixel or cell. No more than that is unpacked."""
    count = content.width * content.height
    data: bytes | memoryview = content.data
    try:
        if content.compressed and count:
            data = zlib.decompressobj().decompress(data, count * size)
        values = np.frombuffer(data, f"<u{size}", count)
    except (zlib.error, ValueError):
        raise BadValue(f"Its pixels are damaged. {CURE}") from None
    return values.reshape(content.height, content.width)
