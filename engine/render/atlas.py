"""Packs images into square pages, and gives their space back when they are dropped."""

import weakref
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import HesperError

_FIRST_SIDE = 512
_USUAL_SIDE = 4096
_MOST_PAGES = 256
_SHELF_STEP = 8


class Region(NamedTuple):
    """Where an image lies in the atlas."""

    x: int
    y: int
    w: int
    h: int
    page: int


class Upload(NamedTuple):
    """Pixels for the backend to copy to the atlas."""

    x: int
    y: int
    page: int
    pixels: NDArray[Any]


@dataclass(slots=True)
class _Shelf:
    """A strip of a page, and its unused spans as (x, width) from left to right."""

    page: int
    y: int
    height: int
    gaps: list[tuple[int, int]]


@dataclass(slots=True)
class _Entry:
    image: "weakref.ref[Image]"
    region: Region
    shelf: _Shelf
    cut: tuple[Image, Mask] | None


class Atlas:
    """All images on pages of one size, which grow as needed. A region never moves."""

    def __init__(self) -> None:
        self.side = _FIRST_SIDE
        self.pages = 1
        self._entries: dict[int, _Entry] = {}
        self._dropped: list[_Entry] = []
        self._shelves: list[_Shelf] = []
        self._uploads: list[Upload] = []
        self._grown = True

    @property
    def used(self) -> int:
        """How many pixels hold live images."""
        return sum(entry.region.w * entry.region.h for entry in list(self._entries.values()))

    def region(self, image: Image) -> Region:
        """Where the image lies. That holds for as long as something keeps the image alive."""
        entry = self._entries.get(id(image))
        return (entry or self._add(image)).region

    def take_uploads(self) -> tuple[bool, list[Upload]]:
        """Whether the texture must be made anew, and what to copy to it."""
        grown, uploads = self._grown, self._uploads
        self._grown, self._uploads = False, []
        if grown:
            live = [(entry.region, entry.image()) for entry in list(self._entries.values())]
            uploads = [Upload(r.x, r.y, r.page, image.pixels) for r, image in live if image]
        self._free_dropped()
        return grown, uploads

    def _add(self, image: Image) -> _Entry:
        cut = (image.base, image.mask) if image.base and image.mask is not None else None
        changed: tuple[int, int, int, int] | None = (0, 0, image.width, image.height)
        if cut and (earlier := self._earlier_cut(cut[0])) and earlier.cut:
            # Damage replaces one cut of a picture with the next, so only the difference goes up.
            region, shelf = earlier.region, earlier.shelf
            changed = earlier.cut[1].changed_rect(cut[1])
        else:
            region, shelf = self._allocate(image.width, image.height)
        if changed and image.width and image.height:
            x, y = region.x + changed[0], region.y + changed[1]
            self._uploads.append(Upload(x, y, region.page, image.region(*changed)))
        key, entries, dropped = id(image), self._entries, self._dropped
        alive = weakref.ref(image, lambda _: dropped.append(entries.pop(key)))
        entries[key] = _Entry(alive, region, shelf, cut)
        return entries[key]

    def _earlier_cut(self, base: Image) -> _Entry | None:
        for index, entry in enumerate(self._dropped):
            if entry.cut and entry.cut[0] is base:
                return self._dropped.pop(index)
        return None

    def _free_dropped(self) -> None:
        while self._dropped:
            entry = self._dropped.pop()
            merged: list[tuple[int, int]] = []
            for x, width in sorted([*entry.shelf.gaps, (entry.region.x, entry.region.w)]):
                if merged and sum(merged[-1]) == x:
                    merged[-1] = merged[-1][0], merged[-1][1] + width
                else:
                    merged.append((x, width))
            entry.shelf.gaps = merged

    def _allocate(self, w: int, h: int) -> tuple[Region, _Shelf]:
        height = -(-h // _SHELF_STEP) * _SHELF_STEP
        while True:
            for shelf in self._shelves:
                if shelf.height == height:
                    for index, (x, width) in enumerate(shelf.gaps):
                        if width >= w:
                            shelf.gaps[index : index + 1] = [(x + w, width - w)] * (width > w)
                            return Region(x, shelf.y, w, h, shelf.page), shelf
            if w <= self.side and self._open_shelf(height):
                continue
            if self._dropped:
                self._free_dropped()
            else:
                self._grow(max(w, height))

    def _open_shelf(self, height: int) -> bool:
        """Start a shelf in the first strip that is free, empty shelves counting as free."""
        shelves = self._shelves = [s for s in self._shelves if s.gaps != [(0, self.side)]]
        for page in range(self.pages):
            y = 0
            taken = sorted((s.y, s.y + s.height) for s in shelves if s.page == page)
            for top, bottom in (*taken, (self.side, self.side)):
                if top - y >= height:
                    shelves.append(_Shelf(page, y, height, [(0, self.side)]))
                    return True
                y = bottom
        return False

    def _grow(self, needed: int) -> None:
        if self.side < max(_USUAL_SIDE, needed):
            for shelf in self._shelves:
                ends_free = shelf.gaps and sum(shelf.gaps[-1]) == self.side
                start = shelf.gaps.pop()[0] if ends_free else self.side
                shelf.gaps.append((start, 2 * self.side - start))
            self.side *= 2
        elif self.pages < _MOST_PAGES:
            self.pages += 1
        else:
            raise HesperError("The images in use fill the atlas. Keep fewer or smaller ones alive.")
        self._grown = True
