"""Turns Tiled's XML into the shape of its JSON, so that everything after this is written once.

Values stay strings, and each record gains the `line` that it starts on.
"""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder

from engine.assets.limited_reading import walk_xml
from engine.assets.maps.tiled.limits import MAX_NESTING
from engine.assets.maps.tiled.records import CURE, Raw

_LAYERS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


def read_xml(file: Path, data: bytes) -> Raw:
    """The document, with its root's tag as its `type`. Raises `BadFile`."""
    builder = TreeBuilder()

    def start(tag: str, attributes: Raw, line: int) -> None:
        builder.start(tag, attributes | {"line": line})

    walk_xml(file, data, MAX_NESTING, CURE, start, builder.end, builder.data)
    root = builder.close()
    return _record(root) | {"type": root.tag}


def _record(element: Element) -> Raw:
    raw: Raw = dict(element.attrib)
    lists: dict[str, list[Raw]] = {}
    for child in element:
        tag = child.tag
        if element.tag == "template" or (element.tag, tag) == ("tile", "objectgroup"):
            raw[tag] = _record(child)
        elif tag in _LAYERS:
            lists.setdefault("layers", []).append(_record(child) | {"type": _LAYERS[tag]})
        elif tag in _LISTS:
            lists.setdefault(_LISTS[tag], []).append(_record(child))
        else:
            raw |= _fields(child)
    return raw | lists


def _fields(element: Element) -> Raw:
    """What a child that is no record of its own adds to its parent."""
    match element.tag:
        case "properties":
            return {"properties": [_property(child) for child in element.iterfind("property")]}
        case "image":
            embedded = element.findtext("data")
            source = element.get("source") or (f"data:;base64,{embedded}" if embedded else "")
            return {"image": source, "transparentcolor": element.get("trans", "")}
        case "data":
            formats = {key: element.get(key, "") for key in ("encoding", "compression")}
            chunks = [chunk.attrib | _cells(chunk) for chunk in element.iterfind("chunk")]
            return formats | ({"chunks": chunks} if chunks else _cells(element))
        case "animation":
            return {"animation": [frame.attrib for frame in element.iterfind("frame")]}
        case "tileoffset":
            return {"tileoffset": element.attrib}
        case "text":
            return {"text": element.attrib | {"text": element.text or ""}}
        case "point" | "ellipse" | "capsule":
            return {element.tag: True}
        case "polygon" | "polyline":
            pairs = (point.partition(",") for point in element.get("points", "").split())
            return {element.tag: [{"x": x, "y": y} for x, _, y in pairs]}
    return {}


def _cells(element: Element) -> Raw:
    tiles = [tile.get("gid", "0") for tile in element.iterfind("tile")]
    return {"data": tiles or element.text or ""}


def _property(element: Element) -> Raw:
    raw: Raw = dict(element.attrib)
    if raw.get("type") == "class":
        return raw | {"value": [_property(child) for child in element.iterfind("*/property")]}
    if raw.get("type") == "list":
        return raw | {"value": [_property(child) for child in element.iterfind("item")]}
    # A string of several lines is written as the element's text.
    return {"value": element.text or ""} | raw
