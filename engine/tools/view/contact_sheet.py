"""Lays a sheet out to be looked at: its clips playing, then its frames with their slices."""

from collections.abc import Iterable
from math import isqrt
from typing import NamedTuple

from engine.assets.fonts.font import Font
from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.sheets.sheet import Sheet
from engine.assets.sheets.slices import Slice
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.animation.animated import Animated
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.motion.position import Position

_GAP = 8
_LEAST_WIDTH = 400
_SMALL = 48
"""Pictures are enlarged, as far as they then fit in this many pixels."""
_LONGEST_LABEL = 60
_BACKING, _HEADING, _SLICE = (70, 70, 80), "gold", (90, 200, 255)


class _Card(NamedTuple):
    label: str
    clip: Clip
    slices: tuple[Slice, ...] = ()


class ContactSheet:
    """Labelled cards in rows, within `extent`."""

    def __init__(self, sheet: Sheet) -> None:
        names = {number: name for name, number in sheet.names.items()}
        frames = [
            _Card(
                names.get(number, str(number)),
                Clip([frame]),
                tuple(found for track in sheet.slices.values() if (found := track[number])),
            )
            for number, frame in enumerate(sheet.frames)
        ]
        # Among other clips, the one of everything in an atlas says nothing.
        spare = "default" if sheet.names and len(sheet.clips) > 1 else None
        clips = [_Card(name, clip) for name, clip in sheet.clips.items() if name != spare]
        firsts = {name: next(filter(None, track), None) for name, track in sheet.slices.items()}
        slices = [_Card(name, Clip([s.image])) for name, s in firsts.items() if s]
        self._scale = max(1, _SMALL // max(max(frame.size) for frame in sheet.frames))
        self._line = Font.default().line_height
        area = sum((w + _GAP) * (h + _GAP) for w, h in map(self._room, [*clips, *frames]))
        self._width = max(_LEAST_WIDTH, isqrt(2 * area))
        self._headings: list[tuple[str, int]] = []
        self._cards: list[tuple[_Card, int, int]] = []
        self._right, self._bottom = 0, _GAP
        sections = {"Clips": clips * (len(frames) > 1), "Frames": frames, "Slices": slices}
        for heading, cards in sections.items():
            if cards:
                self._add_section(heading, cards)
        self.extent = Rect(0, 0, self._right, self._bottom)

    def spawn(self, world: World) -> None:
        """Put the cards in a world, where `animate` plays the clips."""
        for heading, y in self._headings:
            world.spawn(Position(_GAP, y), Text(heading, _HEADING, "left", "top"))
        for card, x, y in self._cards:
            w, h = _size(card.clip)
            world.spawn(Position(x, y), Text(card.label[:_LONGEST_LABEL], "white", "left", "top"))
            y += self._line
            world.spawn(Position(x, y), self._sprite(Image.solid(w, h, _BACKING), 0))
            playing = world.spawn(Position(x, y), self._sprite(card.clip.frames[0], 1))
            if len(card.clip.frames) > 1:
                mode = "loop" if card.clip.mode == "once" else card.clip.mode
                world.add(playing, Animated(Clip(card.clip.frames, card.clip.durations, mode)))
            for found in card.slices:
                self._outline(world, found.rect, x, y)

    def _sprite(self, image: Image, layer: int) -> Sprite:
        return Sprite(image, layer, anchor=(0, 0), scale=self._scale)

    def _outline(self, world: World, rect: Rect, left: int, top: int) -> None:
        x, y, w, h = (value * self._scale for value in rect)
        for dx, dy, *size in (0, 0, w, 1), (0, h - 1, w, 1), (0, 0, 1, h), (w - 1, 0, 1, h):
            line = Sprite(Image.solid(1, 1, _SLICE), 2, anchor=(0, 0), scale=(size[0], size[1]))
            world.spawn(Position(left + x + dx, top + y + dy), line)

    def _room(self, card: _Card) -> tuple[int, int]:
        w, h = _size(card.clip)
        label = Font.default().measure(card.label[:_LONGEST_LABEL])[0]
        return max(w * self._scale, round(label)), h * self._scale + self._line

    def _add_section(self, heading: str, cards: Iterable[_Card]) -> None:
        self._headings.append((heading, self._bottom))
        x, y = _GAP, self._bottom + self._line + _GAP // 2
        self._right = max(self._right, Font.default().measure(heading)[0] + 2 * _GAP)
        for card in cards:
            w, h = self._room(card)
            if x > _GAP and x + w > self._width:
                x, y = _GAP, self._bottom
            self._cards.append((card, x, y))
            x += w + _GAP
            self._right, self._bottom = max(self._right, x), max(self._bottom, y + h + _GAP)


def _size(clip: Clip) -> tuple[int, int]:
    return max(frame.width for frame in clip.frames), max(frame.height for frame in clip.frames)
