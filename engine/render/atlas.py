"""Packs images into pages, and gives their space back when they are dropped."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.assets.sizes import MAX_SIDE
from engine.core.errors import HesperError

_SIDE_STEP = 512
_USUAL_SIDE = 4096
_MOST_PAGES = 256
_SHELF_STEP = 8
_KEPT_BYTES = 16 << 20
_FRAMES_BEFORE_SHRINKING = 300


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

    def end(self, width: int) -> int:
        """Where its last image ends, on a page of that width."""
        return self.gaps[-1][0] if self.gaps and sum(self.gaps[-1]) == width else width


@dataclass(slots=True)
class _Entry:
    image: "weakref.ref[Image]"
    region: Region
    shelf: _Shelf
    cut: tuple[Image, Mask] | None


class Atlas:
    """All images on pages of one size, which grow and shrink as needed. A region never moves."""

    smooth = False
    """Whether its texture is premultiplied, and is to be filtered."""

    def __init__(self) -> None:
        self.width = self.height = _SIDE_STEP
        self.pages = 1
        self.largest_side = MAX_SIDE
        """The most pixels that a page may have on a side. A backend sets it to its GPU's limit."""
        self.additions = 0
        """How many images have ever been given a region."""
        self._entries: dict[int, _Entry] = {}
        self._dropped: list[_Entry] = []
        self._shelves: list[_Shelf] = []
        self._uploads: list[Upload] = []
        self._resized = True
        self._frames_since_growth = 0

    @property
    def nbytes(self) -> int:
        """The size of the texture."""
        return 4 * self.width * self.height * self.pages

    @property
    def used(self) -> int:
        """How many pixels hold live images."""
        return sum(entry.region.w * entry.region.h for entry in list(self._entries.values()))

    def region(self, image: Image) -> Region:
        """Where the image lies. That holds for as long as something keeps the image alive."""
        entry = self._entries.get(id(image))
        return (entry or self._add(image)).region

    def images(self) -> list[tuple[Image, Region]]:
        """Each image that is here, and where."""
        entries = list(self._entries.values())
        return [(image, entry.region) for entry in entries if (image := entry.image())]

    def take_uploads(self) -> tuple[bool, list[Upload]]:
        """Whether the texture must be made anew, and what to copy to it."""
        self._free_dropped()
        self._frames_since_growth += 1
        if not self._frames_since_growth % _FRAMES_BEFORE_SHRINKING:
            self._shrink()
        resized, uploads = self._resized, self._uploads
        self._resized, self._uploads = False, []
        if resized:
            whole = [self._uploads_for(it, r, (0, 0, r.w, r.h)) for it, r in self.images()]
            uploads = [upload for parts in whole for upload in parts]
        return resized, uploads

    def lose_texture(self) -> None:
        """Say that the texture is gone, so that the next uploads make it anew."""
        self._resized = True

    def _footprint(self, w: int, h: int) -> tuple[int, int]:
        """The room that an image of that size takes."""
        return w, h

    def _uploads_for(
        self, image: Image, region: Region, changed: tuple[int, int, int, int]
    ) -> Iterable[Upload]:
        x, y = region.x + changed[0], region.y + changed[1]
        return [Upload(x, y, region.page, image.region(*changed))]

    def _add(self, image: Image) -> _Entry:
        cut = (image.base, image.mask) if image.base and image.mask is not None else None
        changed: tuple[int, int, int, int] | None = (0, 0, image.width, image.height)
        if cut and (earlier := self._earlier_cut(cut[0])) and earlier.cut:
            # Damage replaces one cut of a picture with the next, so only the difference goes up.
            region, shelf = earlier.region, earlier.shelf
            changed = earlier.cut[1].changed_rect(cut[1])
        else:
            region, shelf = self._allocate(*image.size)
        # A texture that is to be made anew gets all the images then.
        if changed and not self._resized:
            self._uploads += self._uploads_for(image, region, changed)
        key, entries, dropped = id(image), self._entries, self._dropped
        alive = weakref.ref(image, lambda _: dropped.append(entries.pop(key)))
        entries[key] = _Entry(alive, region, shelf, cut)
        self.additions += 1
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
            freed = entry.region.x, self._footprint(entry.region.w, entry.region.h)[0]
            for x, width in sorted([*entry.shelf.gaps, freed]):
                if merged and sum(merged[-1]) == x:
                    merged[-1] = merged[-1][0], merged[-1][1] + width
                else:
                    merged.append((x, width))
            entry.shelf.gaps = merged

    def _allocate(self, *size: int) -> tuple[Region, _Shelf]:
        w, h = self._footprint(*size)
        if max(w, h) > self.largest_side:
            most = self.largest_side * 2 // 3 if self.smooth else self.largest_side
            raise HesperError(
                f"A {size[0]}×{size[1]} image is too large for this GPU. "
                f"Stay within {most} pixels a side."
            )
        height = _rounded(h, _SHELF_STEP)
        while True:
            for shelf in self._shelves:
                if shelf.height == height:
                    for index, (x, width) in enumerate(shelf.gaps):
                        if width >= w:
                            shelf.gaps[index : index + 1] = [(x + w, width - w)] * (width > w)
                            return Region(x, shelf.y, size[0], size[1], shelf.page), shelf
            if w <= self.width and self._open_shelf(height):
                continue
            if self._dropped:
                self._free_dropped()
            else:
                self._grow(w, height)
                self._frames_since_growth = 0

    def _open_shelf(self, height: int) -> bool:
        """Start a shelf in the first strip that is free, empty shelves counting as free."""
        shelves = self._shelves = [s for s in self._shelves if s.gaps != [(0, self.width)]]
        for page in range(self.pages):
            y = 0
            taken = sorted((s.y, s.y + s.height) for s in shelves if s.page == page)
            for top, bottom in (*taken, (self.height, self.height)):
                if top - y >= height:
                    shelves.append(_Shelf(page, y, height, [(0, self.width)]))
                    return True
                y = bottom
        return False

    def _grow(self, w: int, h: int) -> None:
        """Make room for a shelf's worth of w × h, along the one side that lacks it."""
        width, height, usual = self.width, self.height, min(_USUAL_SIDE, self.largest_side)
        wider, taller = (max(side, min(2 * side, usual)) for side in (width, height))
        widening_helps = any(s.height == h and s.end(width) + w <= wider for s in self._shelves)
        last_page = [s.y + s.height for s in self._shelves if s.page == self.pages - 1]
        heightening_helps = max(last_page, default=0) + h <= taller
        if w > width or h > height:
            width, height = (
                max(width, _rounded(w, _SIDE_STEP)),
                max(height, _rounded(h, _SIDE_STEP)),
            )
        elif widening_helps and (width < height or not heightening_helps):
            width = wider
        elif heightening_helps:
            height = taller
        elif self.pages < _MOST_PAGES:
            self.pages += 1
        else:
            raise HesperError("The images in use fill the atlas. Keep fewer or smaller ones alive.")
        self._resize(width, height)

    def _shrink(self) -> None:
        """Give back the pages' far ends, once three quarters of the atlas lie unused there."""
        shelves = [s for s in self._shelves if s.end(self.width)]
        width = _rounded(max((s.end(self.width) for s in shelves), default=1), _SIDE_STEP)
        height = _rounded(max((s.y + s.height for s in shelves), default=1), _SIDE_STEP)
        pages = max((s.page for s in shelves), default=0) + 1
        if 4 * max(4 * width * height * pages, _KEPT_BYTES) <= self.nbytes:
            self._shelves, self.pages = shelves, pages
            self._resize(width, height)

    def _resize(self, width: int, height: int) -> None:
        for shelf in self._shelves:
            end = shelf.end(self.width)
            shelf.gaps = [gap for gap in shelf.gaps if gap[0] < end]
            shelf.gaps += [(end, width - end)] * (width > end)
        self.width, self.height, self._resized = width, height, True


def _rounded(size: int, step: int) -> int:
    return -(-size // step) * step
