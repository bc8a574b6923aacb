"""Tiled's custom properties, as Python values."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any

from engine.assets.maps.tiled.records import Raw, Record, parse, parse_colour
from engine.core.errors import BadValue, NotFound, choices

_PLAIN = {"int": int, "object": int, "float": float, "bool": bool}


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Properties(Mapping[str, Any]):
    """A read-only mapping of custom properties. It can be kept in a component.

    A colour is an RGBA tuple (None if unset), a file is a str relative to the map's folder, an
    object reference is that object's id, a class is another `Properties` and a list is a tuple.
    """

    _values: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            raise NotFound(
                f"There is no property {name!r}. {choices(name, self)} "
                "Set it in Tiled, or use properties.get(name, default)."
            )
        return self._values[name]

    def get(self, name: str, default: Any = None) -> Any:
        """The property's value, or `default` where it isn't set."""
        return self._values.get(name, default)

    def over(self, inherited: "Properties") -> "Properties":
        """These properties, with the inherited ones filling the gaps, inside classes too."""
        if not inherited:
            return self
        merged = inherited._values | self._values
        for name, value in self._values.items():
            if isinstance(value, Properties) and isinstance(inherited.get(name), Properties):
                merged[name] = value.over(inherited[name])
        return Properties(merged)

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Properties({self._values!r})"


NO_PROPERTIES = Properties()


def read_properties(record: Record, folder: str) -> Properties:
    """A record's properties. `folder` leads from the map's folder to that of the record's file."""
    entries = record.properties
    if isinstance(entries, dict):
        # Before Tiled 1.2, JSON had a table of values, and perhaps another of their types.
        types = record.propertytypes
        entries = [{"name": k, "type": types.get(k), "value": v} for k, v in entries.items()]
    return _members(entries, folder) if entries else NO_PROPERTIES


def _members(entries: list[Raw], folder: str) -> Properties:
    values = {}
    for entry in entries:
        name = parse(entry.get("name"), str, "property's name")
        values[name] = _value(entry, f"property {name!r}", folder)
    return Properties(values)


def _value(entry: Raw, label: str, folder: str) -> Any:
    kind, value = entry.get("type"), entry.get("value", "")
    if isinstance(value, dict):
        return _members([_class_member(name, member) for name, member in value.items()], folder)
    if kind == "class":
        return _members(parse(value, list[Raw], label), folder)
    if kind == "list" or isinstance(value, list):
        items = (v if isinstance(v, dict) else {"value": v} for v in parse(value, list, label))
        return tuple(_value(item, label, folder) for item in items)
    if kind == "color":
        try:
            return parse_colour(parse(value, str, "value"))
        except BadValue as error:
            raise BadValue(f"In its {label}: {error}") from None
    if kind == "file":
        path = parse(value, str, label).replace("\\", "/")
        if not path or "://" in path or PureWindowsPath(path).anchor:
            return path
        return posixpath.normpath(posixpath.join(folder, path))
    return parse(value, _PLAIN[kind], label) if isinstance(kind, str) and kind in _PLAIN else value


def _class_member(name: str, value: Any) -> Raw:
    # JSON leaves out the types of a class's members, so a colour is known by its spelling.
    is_colour = isinstance(value, str) and re.fullmatch("#[0-9a-f]{8}", value)
    return {"name": name, "type": "color" if is_colour else None, "value": value}
