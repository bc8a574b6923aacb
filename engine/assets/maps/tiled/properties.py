"""Tiled's custom properties and LDtk's fields, as Python values."""

import posixpath
import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any, Protocol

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
                "Set it in the editor, or use properties.get(name, default)."
            )
        return self._values[name]

    def get(self, name: str, default: Any = None) -> Any:
        """The property's value, or `default` where it isn't set."""
        return self._values.get(name, default)

    def over(self, inherited: "Properties") -> "Properties":
        """These properties, with the inherited ones filling the gaps, inside classes too."""
        if not inherited._values or inherited is self:
            return self
        if not self._values:
            return inherited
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


class ClassDefaults(Protocol):
    """What a project says about its classes. One that it lacks has no members."""

    def of(self, class_name: str) -> Properties:
        """The default values."""

    def members(self, class_name: str) -> Mapping[str, Raw]:
        """Each member's `type` and `propertytype`."""


def read_properties(
    record: Record, folder: str, classes: ClassDefaults, inherited: Container[str] = ()
) -> Properties:
    """A record's properties. `folder` leads from the map's folder to that of the record's file.

    A property of a class gets that class's defaults, unless its name is `inherited`: then the
    value that it is laid over has them.
    """
    entries = record.properties
    if not entries:
        return NO_PROPERTIES
    if isinstance(entries, dict):
        # Before Tiled 1.2, JSON had a table of values, and perhaps another of their types.
        types = record.propertytypes
        entries = [{"name": k, "type": types.get(k), "value": v} for k, v in entries.items()]
    return _members(entries, folder, classes, inherited)


def _members(
    entries: list[Raw], folder: str, classes: ClassDefaults, inherited: Container[str]
) -> Properties:
    values = {}
    for entry in entries:
        name = parse(entry.get("name"), str, "property's name")
        values[name] = _value(entry, f"property {name!r}", folder, classes, name in inherited)
    return Properties(values)


def _value(entry: Raw, label: str, folder: str, classes: ClassDefaults, bare: bool) -> Any:
    kind, value = entry.get("type"), entry.get("value", "")
    if kind == "class" or isinstance(value, dict):
        class_name = str(entry.get("propertytype", ""))
        if isinstance(value, dict):
            stated = classes.members(class_name)
            value = [_class_member(name, v) | stated.get(name, {}) for name, v in value.items()]
        defaults = classes.of(class_name)
        own = _members(parse(value or [], list[Raw], label), folder, classes, defaults)
        return own if bare else own.over(defaults)
    if kind == "list" or isinstance(value, list):
        items = (v if isinstance(v, dict) else {"value": v} for v in parse(value, list, label))
        return tuple(_value(item, label, folder, classes, False) for item in items)
    if kind == "color":
        try:
            return parse_colour(parse(value, str, "value"))
        except BadValue as error:
            raise BadValue(f"In its {label}: {error}") from None
    if kind == "file":
        return file_property(parse(value, str, label), folder)
    return parse(value, _PLAIN[kind], label) if isinstance(kind, str) and kind in _PLAIN else value


def file_property(path: str, folder: str = "") -> str:
    """A path that was written in `folder`, as it is from the map's own."""
    path = path.replace("\\", "/")
    if not path or "://" in path or PureWindowsPath(path).anchor:
        return path
    return posixpath.normpath(posixpath.join(folder, path))


def _class_member(name: str, value: Any) -> Raw:
    # Without the project, JSON's members have no types, so a colour is known by its spelling.
    is_colour = isinstance(value, str) and re.fullmatch("#[0-9a-f]{8}", value)
    return {"name": name, "type": "color" if is_colour else None, "value": value}
