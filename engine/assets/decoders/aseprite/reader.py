"""Reads the chunks of an Aseprite file, as its `ase-file-specs.md` lays them out."""

import struct
from typing import Any

from engine.assets.decoders.aseprite.document import (
    CURE,
    DIRECTIONS,
    Cel,
    Content,
    FrameTag,
    Layer,
    SliceKey,
    SliceTrack,
    SpriteFile,
    SpriteFrame,
    TileBits,
    Tiles,
)
from engine.assets.decoders.blend_modes import MODES
from engine.assets.decoders.limits import MAX_NESTING
from engine.assets.sizes import checked_size
from engine.core.errors import BadValue

MAX_LAYERS = 4096
MAX_RECORDS = 2**19
"""Chunks, tags, slice keys and palette entries, all together."""

_FILE_MARK, _FRAME_MARK = b"\xe0\xa5", 0xF1FA
_OLD_PALETTE, _OLDEST_PALETTE, _PALETTE = 0x0004, 0x0011, 0x2019
_LAYER, _CEL, _TAGS, _USER_DATA, _SLICE, _TILESET = 0x2004, 0x2005, 0x2018, 0x2020, 0x2022, 0x2023
_GROUP, _TILE_MAP = 1, 2
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_RAW, _LINKED, _COMPRESSED, _COMPRESSED_TILES = range(4)
_MODE_NAMES = tuple(MODES)
_NEWER = "Upgrade Hesper, or export a sprite sheet."


def read_document(data: bytes) -> SpriteFile:
    """The sprite in a file's bytes. Nothing is unpacked. Raises `BadValue`."""
    if data[4:6] != _FILE_MARK:
        raise BadValue(f"This is not an Aseprite file, or its header is damaged. {CURE}")
    return _Reader(_Cursor(memoryview(data))).document


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self._data, self._at = data, 0

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self._data) - self._at:
            raise BadValue(f"This Aseprite file is cut short or damaged. {CURE}")
        self._at += count
        return self._data[self._at - count : self._at]

    def numbers(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def text(self) -> str:
        return str(self.take(*self.numbers("<H")), "utf-8", "replace")

    def rest(self) -> memoryview:
        return self.take(len(self._data) - self._at)


class _Reader:
    def __init__(self, file: _Cursor) -> None:
        count, w, h, depth, flags, speed, clear = file.numbers("<6xHHHHIH8xB99x")
        if depth not in (8, 16, 32) or not count:
            raise BadValue(f"This Aseprite file's header is damaged. {CURE}")
        self.document = SpriteFile(*checked_size(w, h), depth // 8, clear)
        self.document.composes_groups = bool(flags & 2)
        self._has_opacity = bool(flags & 1)
        self._records = 0
        self._has_new_palette = False
        self._frame = SpriteFrame(0, b"\0\0\0\xff" * 256)
        for _ in range(count):
            size, mark, old_count, milliseconds, new_count = file.numbers("<IHHH2xI")
            if mark != _FRAME_MARK:
                raise BadValue(f"Frame {len(self.document.frames)} is damaged. {CURE}")
            self._frame = SpriteFrame(milliseconds or speed or 100, self._frame.palette)
            self._chunks(_Cursor(file.take(size - 16)), new_count or old_count)
            self.document.frames.append(self._frame)

    def _count(self, records: int) -> range:
        self._records += records
        if self._records > MAX_RECORDS:
            raise BadValue(f"It has over {MAX_RECORDS:,} cels, tags, slices and colours. Split it.")
        return range(records)

    def _chunks(self, frame: _Cursor, count: int) -> None:
        previous = None
        for _ in self._count(count):
            size, kind = frame.numbers("<IH")
            chunk = _Cursor(frame.take(size - 6))
            if kind == _CEL:
                self._cel(chunk)
            elif kind == _LAYER:
                self._layer(chunk)
            elif kind == _TAGS:
                self._tags(chunk)
            elif kind == _SLICE:
                self._slice(chunk)
            elif kind == _TILESET:
                self._tileset(chunk)
            elif kind == _USER_DATA and previous == _SLICE and chunk.numbers("<I")[0] & 1:
                self.document.slices[-1].text = chunk.text()
            elif self.document.pixel_bytes == 1 and kind == _PALETTE:
                self._palette(chunk)
            elif self.document.pixel_bytes == 1 and kind in (_OLD_PALETTE, _OLDEST_PALETTE):
                self._old_palette(chunk, six_bits=kind == _OLDEST_PALETTE)
            previous = kind

    def _layer(self, chunk: _Cursor) -> None:
        flags, kind, level, mode, opacity = chunk.numbers("<HHH4xHB3x")
        name, layers = chunk.text(), self.document.layers
        if len(layers) == MAX_LAYERS:
            raise BadValue(f"It has over {MAX_LAYERS:,} layers. Merge some.")
        if level > MAX_NESTING:
            raise BadValue(f"Its groups are nested over {MAX_NESTING} deep. Flatten them.")
        if kind == _GROUP and not self.document.composes_groups:
            mode, opacity = 0, 255
        if mode >= len(_MODE_NAMES):
            raise BadValue(f"The layer {name!r:.60} has the unknown blend mode {mode}. {_NEWER}")
        groups = (*layers[-1].groups, layers[-1])[:level] if layers else ()
        layer = Layer(
            name,
            len(layers),
            tuple(group for group in groups if group.is_group),
            is_group=kind == _GROUP,
            # Aseprite leaves a reference layer out of what it exports.
            visible=flags & (_VISIBLE | _REFERENCE) == _VISIBLE,
            background=bool(flags & _BACKGROUND),
            mode=_MODE_NAMES[mode],
            opacity=opacity if self._has_opacity else 255,
            tileset=chunk.numbers("<I")[0] if kind == _TILE_MAP else None,
        )
        layers.append(layer)

    def _cel(self, chunk: _Cursor) -> None:
        index, x, y, opacity, kind, z_index = chunk.numbers("<HhhBHh5x")
        layers, frames = self.document.layers, self.document.frames
        if index >= len(layers) or layers[index].is_group:
            raise BadValue(f"A cel of frame {len(frames)} is on no layer. {CURE}")
        if kind == _LINKED:
            (link,) = chunk.numbers("<H")
            if link >= len(frames) or index not in frames[link].cels:
                raise BadValue(f"A cel of frame {len(frames)} is linked to nothing. {CURE}")
            content = frames[link].cels[index].content
        elif kind in (_RAW, _COMPRESSED):
            w, h = chunk.numbers("<HH")
            content = Content(w, h, chunk.rest(), compressed=kind == _COMPRESSED)
        elif kind == _COMPRESSED_TILES:
            w, h, bits, *masks = chunk.numbers("<HHHIIII10x")
            if bits not in (8, 16, 32):
                raise BadValue(f"A tile map of frame {len(frames)} is damaged. {CURE}")
            content = Content(w, h, chunk.rest(), tile_bits=TileBits(bits // 8, *masks))
        else:
            raise BadValue(f"Frame {len(frames)} has a cel of the unknown kind {kind}. {_NEWER}")
        self._frame.cels[index] = Cel(layers[index], x, y, opacity, z_index, content)

    def _tileset(self, chunk: _Cursor) -> None:
        number, flags, count, w, h = chunk.numbers("<IIIHH16x")
        chunk.text()
        chunk.take(8 if flags & 1 else 0)
        content = Content(w, h * count, chunk.take(*chunk.numbers("<I"))) if flags & 2 else None
        self.document.tilesets[number] = Tiles(*checked_size(w, h), content)

    def _tags(self, chunk: _Cursor) -> None:
        for _ in self._count(*chunk.numbers("<H8x")):
            first, last, direction, repeat = chunk.numbers("<HHBH10x")
            way = DIRECTIONS[direction] if direction < len(DIRECTIONS) else "forward"
            self.document.tags.append(FrameTag(chunk.text(), first, last, way, repeat))

    def _slice(self, chunk: _Cursor) -> None:
        count, flags = chunk.numbers("<II4x")
        track = SliceTrack(chunk.text(), [])
        for _ in self._count(count):
            frame, bounds = chunk.numbers("<I")[0], chunk.numbers("<iiII")
            center = chunk.numbers("<iiII") if flags & 1 else None
            pivot = chunk.numbers("<ii") if flags & 2 else None
            track.keys.append(SliceKey(frame, bounds, center, pivot))
        self.document.slices.append(track)

    def _palette(self, chunk: _Cursor) -> None:
        first, last = chunk.numbers("<4xII8x")
        palette = bytearray(self._frame.palette)
        for step in self._count(max(0, min(last, 255) + 1 - first)):
            flags, colour = chunk.numbers("<H4s")
            palette[4 * (first + step) : 4 * (first + step + 1)] = colour
            if flags & 1:
                chunk.text()
        self._frame.palette, self._has_new_palette = bytes(palette), True

    def _old_palette(self, chunk: _Cursor, six_bits: bool) -> None:
        if self._has_new_palette:
            return
        palette, index = bytearray(self._frame.palette), 0
        for _ in self._count(*chunk.numbers("<H")):
            skip, count = chunk.numbers("<BB")
            index += skip
            for _ in self._count(count or 256):
                colour = chunk.numbers("<BBB")
                if six_bits:
                    colour = tuple((value << 2 | value >> 4) & 255 for value in colour)
                palette[4 * index : 4 * index + 3] = colour
                index += 1
        self._frame.palette = bytes(palette[:1024])
