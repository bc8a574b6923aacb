"""Levels that lie side by side: an LDtk project or a Tiled world."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engine.assets.file_kinds import LDTK, LDTK_LEVEL, TILED_WORLD, kind_of
from engine.assets.maps.tiled.maps import Indexed, TiledMap
from engine.assets.maps.tiled.model import TiledObject
from engine.assets.origins import RECIPES, Origin, note_copy, recipe
from engine.assets.paths import load_once
from engine.core.errors import BadFile, BadType, NotFound, choices
from engine.core.rect import Point, Rect

Marked = str | int | Iterable[str | int]
_Marks = tuple[tuple[str | int, ...], ...]


class _Index(NamedTuple):
    """What spares a look at every level."""

    names: list[str]
    edges: NDArray[np.float64]
    """Rows of left, top, right and bottom."""
    objects: dict[str | int, tuple[TiledMap, TiledObject]]


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Levels(Indexed, Mapping[str, TiledMap]):
    """The levels of an LDtk project or a Tiled world, by name, in the file's order."""

    path: Path
    _levels: dict[str, TiledMap] = field(repr=False)

    @staticmethod
    def load(
        path: str | os.PathLike[str],
        *,
        solid: Marked = (),
        one_way: Marked = (),
        ladder: Marked = (),
    ) -> Levels:
        """An .ldtk or .world file, found beside the game's code. Raises `BadFile`.

        `solid`, `one_way` and `ladder` give those traits to more IntGrid values: by a value's name
        or number, or by the name of its group or layer. The file is read again only after it, or
        one that it refers to, has changed.
        """
        marks = solid, one_way, ladder
        return _load(path, tuple((m,) if isinstance(m, str | int) else tuple(m) for m in marks))

    def __getitem__(self, name: str) -> TiledMap:
        """The level of that name. In LDtk, "World/Level" and a level's iid do too."""
        if name in self._levels:
            return self._levels[name]
        for level in self._levels.values():
            if name in (f"{level.world}/{level.name}", *level._address[:1]):
                return level
        raise NotFound(f"{self.path.name} has no level {name!r}. {choices(str(name), self)}")

    def __deepcopy__(self, memo: object) -> Levels:
        return self

    def __contains__(self, name: object) -> bool:
        return name in self._levels

    def __iter__(self) -> Iterator[str]:
        return iter(self._levels)

    def __len__(self) -> int:
        return len(self._levels)

    def area(self, level: str | TiledMap) -> Rect:
        """The part of its world that a level covers: its `bounds`, moved to its `position`."""
        level = self._level(level)
        x, y, w, h = level.bounds
        return Rect(level.position[0] + x, level.position[1] + y, w, h)

    def at(self, point: Point, near: str | TiledMap | None = None) -> TiledMap | None:
        """The level at a point of the world, or None.

        With `near`, only that level's world and depth count, and it comes first itself.
        """
        x, y = point
        levels = [self._levels[name] for name in self._touching(Rect(x, y, 0, 0))]
        if near is not None:
            home = self._level(near)
            levels = [home, *(o for o in levels if (o.world, o.depth) == (home.world, home.depth))]
        return next((level for level in levels if self.area(level).contains(point)), None)

    def neighbours(self, level: str | TiledMap) -> dict[str, str]:
        """The names of the levels that touch it, each with its direction.

        That is a point of the compass such as "n" or "se"; "o" for one that overlaps it; and
        ">" or "<" for one on the floor above or below.
        """
        home, found = self._level(level), {}
        a = self.area(home)
        for name in self._touching(a):
            other = self._levels[name]
            b, rise = self.area(other), other.depth - home.depth
            if other is home or other.world != home.world or abs(rise) > 1:
                continue
            if a.overlaps(b):
                found[name] = "o><"[rise]
            elif not rise:
                way = "n" * (b.bottom == a.y) + "s" * (b.y == a.bottom)
                found[name] = way + "w" * (b.right == a.x) + "e" * (b.x == a.right)
        return found

    def object(self, which: int | str) -> tuple[TiledMap, TiledObject]:
        """The first object with that id or name, and its level. It follows LDtk's references."""
        if isinstance(which, Hashable) and (found := self._indexed().objects.get(which)):
            return found
        raise NotFound(f"{self.path.name} has no object {which!r}. Give an object's id or name.")

    def _touching(self, area: Rect) -> list[str]:
        names, (left, top, right, bottom), _ = self._indexed()
        near = (left <= area.right) & (top <= area.bottom) & (right >= area.x) & (bottom >= area.y)
        return [names[place] for place in near.nonzero()[0].tolist()]

    def _indexed(self) -> _Index:
        if not hasattr(self, "_index"):
            levels = self._levels.values()
            edges = np.array([(a.x, a.y, a.right, a.bottom) for a in map(self.area, levels)], float)
            things = [(level, thing) for level in levels for thing in level.objects()]
            objects = {key: pair for pair in things[::-1] for key in (pair[1].name, pair[1].id)}
            object.__setattr__(self, "_index", _Index(list(self), edges.T.copy(), objects))
        return cast(_Index, self._index)

    def _level(self, level: str | TiledMap) -> TiledMap:
        if not isinstance(level, str | TiledMap):
            raise BadType(f"{level!r:.60} is not a level. Give one of the levels, or its name.")
        return self[level] if isinstance(level, str) else level


def map_at(file: Path, iid: str = "", marks: _Marks = ()) -> TiledMap:
    """The map that a save refers to: a Tiled map's file, or a level of an LDtk project."""
    return _level_in(file, iid, marks) if iid else TiledMap.load(file)


@recipe("Levels.level")
def _level_in(file: Path, which: str, marks: _Marks) -> TiledMap:
    try:
        return _load(file, marks)[which]
    except NotFound as error:
        raise BadFile(f"the level that it was in has gone: {error}") from None


@load_once
def _load(file: Path, marks: _Marks) -> Levels:
    kind = kind_of(file)
    if kind is LDTK_LEVEL:
        raise BadFile(f"{file}: this is {kind.name}. Give Levels.load the project's .ldtk file.")
    if kind is TILED_WORLD or (kind is not LDTK and file.suffix.lower() == ".world"):
        from engine.assets.maps.tiled.worlds import read_world

        if any(marks):
            raise NotFound(f"{file.name} has no IntGrid values. Mark its tiles in Tiled instead.")
        levels = read_world(file)
    else:
        from engine.assets.maps.ldtk.projects import read_project

        levels = read_project(file, marks)
    counts, named = Counter(level.name for level in levels), {}
    for level in levels:
        name = level.name
        if counts[name] > 1:
            path = Path(os.path.relpath(level.path, file.parent)).as_posix()
            name = f"{level.world}/{name}" if level._address else path
        if name in named:
            raise BadFile(f"{file}: two levels are called {name!r:.80}. Rename one.")
        named[name] = replace(level, name=name) if name != level.name else level
    if not named:
        raise BadFile(f"{file}: it has no levels. Add one in the editor, or correct its patterns.")
    for name, level in named.items():
        # An iid outlasts a change of name.
        which = level._address[0] if level._address else name
        note_copy(level, Origin("Levels.level", (file, which, marks)), is_whole=True)
    whole = Levels(file, named)
    note_copy(whole, Origin("Levels.whole", (file, marks)), is_whole=True)
    return whole


RECIPES["Levels.whole"] = _load
