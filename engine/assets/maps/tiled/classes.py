"""The classes of a Tiled project, whose default values the maps themselves leave out."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from engine.assets.maps.tiled.documents import read_json, read_map_file
from engine.assets.maps.tiled.limits import MAX_CLASS_DEPTH, MAX_CLASS_MEMBERS
from engine.assets.maps.tiled.properties import NO_PROPERTIES, Properties, read_properties
from engine.assets.maps.tiled.records import Raw, Record, blame, parse
from engine.assets.paths import beside
from engine.core.errors import BadValue

_FOLDERS_ABOVE = 4


class _ClassRecord(Struct):
    name: str = ""
    type: str = ""
    members: list[Raw] = []


class _ProjectRecord(Struct, rename="camel"):
    folders: list[str] = []
    property_types: list[_ClassRecord] = []


class Classes:
    """The classes of the project that a file belongs to, which is read when one is first named."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._defaults: dict[str, Properties] = {}
        self._sizes: dict[str, int] = {}
        self._depth = 0

    def members(self, class_name: str) -> Mapping[str, Raw]:
        """Each member's `type` and `propertytype`."""
        return {
            str(entry.get("name")): {key: entry.get(key) for key in ("type", "propertytype")}
            for entry in (self._project[1].get(class_name, ()) if class_name else ())
        }

    def of(self, class_name: str) -> Properties:
        """The default values. A class that the project lacks has none. Raises `BadFile`."""
        if not class_name or class_name not in self._project[1]:
            return NO_PROPERTIES
        if class_name not in self._defaults:
            # As in Tiled, a class that holds itself is empty there.
            self._defaults[class_name] = NO_PROPERTIES
            with blame(self._project[0], "class", {"name": class_name}):
                self._defaults[class_name] = self._read(class_name)
        return self._defaults[class_name]

    def _read(self, class_name: str) -> Properties:
        project, entries = self._project[0], self._project[1][class_name]
        if self._depth >= MAX_CLASS_DEPTH:
            raise BadValue(f"Classes are nested over {MAX_CLASS_DEPTH} deep. Flatten them.")
        self._depth += 1
        folder = Path(os.path.relpath(project.parent, self._file.parent)).as_posix()
        defaults = read_properties(Record(properties=entries), folder, self)
        self._depth -= 1
        inner = (self._sizes.get(str(entry["propertytype"]), 0) for entry in entries)
        self._sizes[class_name] = len(entries) + sum(inner)
        if self._sizes[class_name] > MAX_CLASS_MEMBERS:
            raise BadValue(f"It has over {MAX_CLASS_MEMBERS:,} members in all. Split it.")
        return defaults

    @cached_property
    def _project(self) -> tuple[Path, dict[str, list[Raw]]]:
        """The nearest project that lies beside the file or lists its folder, and its classes."""
        for folder in self._file.parents[: _FOLDERS_ABOVE + 1]:
            for found in _projects_in(folder):
                if project := self._if_owner(found):
                    return beside(found, found.name), {
                        kind.name: [
                            m | {"propertytype": m.get("propertyType")} for m in kind.members
                        ]
                        for kind in project.property_types
                        if kind.type == "class"
                    }
        return self._file, {}

    def _if_owner(self, file: Path) -> _ProjectRecord | None:
        with blame(file, "project", {}):
            project = parse(read_json(file, read_map_file(file)), _ProjectRecord)
        own = Path(str(self._file.parent).casefold())
        listed = (file.parent / name.replace("\\", "/") for name in project.folders or ["."])
        is_listed = any(own.is_relative_to(os.path.normpath(f).casefold()) for f in listed)
        return project if is_listed or file.parent == self._file.parent else None


def _projects_in(folder: Path) -> list[Path]:
    try:
        names = [name for name in os.listdir(folder) if name.lower().endswith(".tiled-project")]
    except OSError:
        return []
    return [folder / name for name in sorted(names) if not name.startswith(".")]
