"""Turns Tiled's XML into the shape of its JSON, so that everything after this is written once.

Values stay strings, and each record gains the `line` that it starts on.
"""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from engine.assets.maps.tiled.limits import MAX_NESTING
from engine.assets.maps.tiled.records import CURE, Raw
from engine.core.errors import BadFile, BadValue

_LAYERS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


def read_xml(file: Path, data: bytes) -> Raw:
    """The document, with its root's tag as its `type`. Raises `BadFile`."""
    parser, builder = expat.ParserCreate(), TreeBuilder()
    depth = 0

    def start(tag: str, attributes: Raw) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_NESTING:
            raise BadValue(f"Elements are nested over {MAX_NESTING} deep. Flatten them.")
        builder.start(tag, attributes | {"line": parser.CurrentLineNumber})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse_entity(name: str, *_: object) -> None:
        raise BadValue(f"It declares the XML entity {name!r}, which Tiled never does. Remove it.")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        place, cause = (
            f"line {error.lineno}, column {error.offset + 1}",
            expat.ErrorString(error.code),
        )
        raise BadFile(f"{file}, {place}: this is not well-formed XML ({cause}). {CURE}") from None
    except (ValueError, LookupError) as error:
        raise BadFile(f"{file}, line {parser.CurrentLineNumber}: {error}") from None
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
