"""Decoding a tile layer's data, in each of its encodings."""

import zlib
from base64 import b64decode
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.assets.maps.tiled.limits import Allowance, check_cells
from engine.assets.maps.tiled.records import CURE, Chunk, Gid, LayerRecord, parse
from engine.core.errors import BadValue

Cells = NDArray[np.uint32]

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


def read_cells(
    layer: LayerRecord, infinite: bool, allowance: Allowance
) -> tuple[Cells, tuple[int, int]]:
    """A layer's cells as one array, rows first, and the column and row of the first."""
    chunks = layer.chunks
    if not chunks:
        # An infinite map's empty layer has no chunks, and its stated size means nothing.
        blank = infinite and not (layer.data.strip() if isinstance(layer.data, str) else layer.data)
        size = (0, 0) if blank else (layer.width, layer.height)
        chunks = [Chunk(width=size[0], height=size[1], data=layer.data or "")]
    left, top = min(chunk.x for chunk in chunks), min(chunk.y for chunk in chunks)
    columns = max(chunk.x + chunk.width for chunk in chunks) - left
    rows = max(chunk.y + chunk.height for chunk in chunks) - top
    check_cells(columns, rows)
    allowance.spend(max(columns * rows, sum(c.width * c.height for c in chunks)), "cells")
    cells = np.zeros((rows, columns), np.uint32)
    for chunk in chunks:
        x, y = chunk.x - left, chunk.y - top
        try:
            cells[y : y + chunk.height, x : x + chunk.width] = _decode(chunk, layer)
        except BadValue as error:
            where = f"In the chunk at ({chunk.x}, {chunk.y}): " if layer.chunks else ""
            raise BadValue(f"{where}{error}") from None
    return cells, (left + int(layer.x), top + int(layer.y))


def from_base64(text: str) -> bytes:
    """The bytes that the text, which may be wrapped and indented, stands for."""
    try:
        return b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise BadValue(f"Its data is not base64 ({error}). {CURE}") from None


def _decode(chunk: Chunk, layer: LayerRecord) -> Cells:
    wanted, data = chunk.width * chunk.height, chunk.data
    if not wanted:
        return np.zeros((chunk.height, chunk.width), np.uint32)
    if isinstance(data, str) and layer.encoding == "base64":
        packed = _decompress(from_base64(data), layer.compression, 4 * wanted + 4)
        cells = np.frombuffer(packed, "<u4", len(packed) // 4)
    else:
        gids = _gids(data, wanted + 1)
        cells = np.fromiter(gids, np.uint32, len(gids))
    if len(cells) != wanted:
        raise BadValue(
            f"Its data holds {'more than' if len(cells) > wanted else f'{len(cells)} of'} the "
            f"{wanted} cells that {chunk.width}×{chunk.height} needs. {CURE}"
        )
    return cells.reshape(chunk.height, chunk.width)


def _gids(data: str | list[Any], most: int) -> list[int]:
    if isinstance(data, str):
        # CSV as Tiled writes it is the inside of a JSON list, which is read several times as fast.
        with suppress(msgspec.DecodeError):
            if data.count(",") < most:
                return msgspec.json.decode(f"[{data}]", type=list[Gid])
        data = data.replace(",", " ").split(None, most)
    return parse(data[:most], list[Gid], "data")


def _decompress(data: bytes, compression: str, most: int) -> bytes:
    """No more than `most` bytes are ever unpacked, however many the data holds."""
    if compression == "zstd":
        from engine.core.zstd import zstd

        try:
            return zstd.ZstdDecompressor().decompress(data, most)
        except zstd.ZstdError as error:
            raise BadValue(f"Its zstd data is damaged ({error}). {CURE}") from None
    if not compression:
        return data
    try:
        return zlib.decompressobj(_GZIP_OR_ZLIB).decompress(data, most)
    except zlib.error as error:
        raise BadValue(f"Its {compression} data is damaged ({error}). {CURE}") from None
