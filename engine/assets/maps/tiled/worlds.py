"""Tiled's .world files, which say where maps lie beside each other."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from engine.assets.maps.tiled.documents import read_document
from engine.assets.maps.tiled.limits import MAX_LEVELS, Allowance
from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.maps.tiled.records import CURE, Whole, blame, parse
from engine.assets.paths import beside, list_folder
from engine.core.errors import BadValue

_MOST_PATTERNS = 64
_LONGEST_PATTERN = 256
_MOST_REPEATS, _MOST_CHOICES = 3, 6


class _MapEntry(Struct, rename="camel"):
    file_name: str
    x: Whole = 0
    y: Whole = 0


class _PatternEntry(Struct, rename="camel"):
    regexp: str
    multiplier_x: Whole = 1
    multiplier_y: Whole = 1
    offset_x: Whole = 0
    offset_y: Whole = 0


class _WorldRecord(Struct):
    maps: list[_MapEntry] = []
    patterns: list[_PatternEntry] = []


def read_world(file: Path) -> list[TiledMap]:
    """The maps that the world lists, and then those that its patterns match. Raises `BadFile`."""
    raw, allowance = read_document(file, "world"), Allowance()
    with blame(file, "world", {}):
        record = parse(raw, _WorldRecord)
        if len(record.patterns) > _MOST_PATTERNS:
            raise BadValue(f"It has over {_MOST_PATTERNS} patterns. List its maps instead.")
        entries = record.maps + [e for each in record.patterns for e in _matches(each, file.parent)]
        if len(entries) > MAX_LEVELS:
            raise BadValue(f"It has over {MAX_LEVELS:,} maps. Split it.")
        maps: dict[Path, TiledMap] = {}
        for entry in entries:
            if (path := beside(file, entry.file_name)) not in maps:
                level = maps[path] = replace(TiledMap.load(path), position=(entry.x, entry.y))
                allowance.spend(
                    sum(c.cells.size for c in level.layers if c.cells is not None), "cells"
                )
                allowance.spend(len(level.tiles), "tile ids")
    return list(maps.values())


def _matches(entry: _PatternEntry, folder: Path) -> Iterator[_MapEntry]:
    pattern = _compiled(entry.regexp)
    for path in list_folder(folder):
        # Backups, and macOS's notes on files, have the map's name within their own.
        is_map = path.suffix.lower() in (".tmx", ".tmj", ".json", ".xml") and path.name[0] != "."
        if is_map and (found := pattern.search(path.name)):
            try:
                column, row = map(int, found.groups(""))
            except ValueError:
                raise BadValue(
                    f"Its pattern finds no two numbers in {path.name!r}. {CURE}"
                ) from None
            x, y = column * entry.multiplier_x, row * entry.multiplier_y
            yield _MapEntry(path.name, x + entry.offset_x, y + entry.offset_y)


def _compiled(text: str) -> re.Pattern[str]:
    """Patterns that could take for ever to match are refused."""
    bare = re.sub(r"\\.|\[[^\]]*\]|(?<=\()\?", "x", text[: _LONGEST_PATTERN + 1])
    repeats, options = (sum(map(bare.count, marks)) for marks in ("*+{", "?|"))
    is_long = len(text) > _LONGEST_PATTERN or repeats > _MOST_REPEATS or options > _MOST_CHOICES
    if is_long or re.search(r"\)[*+{]|[*+?}]\{", bare):
        raise BadValue(
            f"Its pattern {text!r:.60} is too intricate. Repeat no group, and use at most "
            f"{_MOST_REPEATS} of *, + and {{}}."
        )
    try:
        pattern = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", text), re.IGNORECASE)
    except (re.error, OverflowError) as error:
        raise BadValue(f"Its pattern {text!r:.60} is wrong ({error!s:.60}). {CURE}") from None
    if pattern.groups != 2:
        raise BadValue(f"Its pattern {text!r:.60} needs two groups, for x and y. {CURE}")
    return pattern
