"""Opening a Tiled file, whichever of the two formats it is in and whatever it is called."""

import json
from pathlib import Path

from engine.assets.limited_reading import check_json, read_limited
from engine.assets.maps.tiled.limits import MAX_FILE_BYTES, MAX_JSON_CONTAINERS, MAX_NESTING
from engine.assets.maps.tiled.records import CURE, Raw
from engine.core.errors import BadFile

_BEFORE_THE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
# Old JSON files don't state their type, so it is known by the first of these keys they have.
_TELLTALES = {"layers": "map", "object": "template", "tilewidth": "tileset"}
_TELLTALES |= {"maps": "world", "patterns": "world"}


def read_map_file(file: Path) -> bytes:
    """The bytes of one of a map's files. Raises `BadFile`."""
    cure = "Split it, or have the editor compress its layers or save its levels separately."
    return read_limited(file, MAX_FILE_BYTES, cure)


def read_document(file: Path, kind: str) -> Raw:
    """The map, tileset, template or world in the file, shaped as Tiled's JSON. Raises `BadFile`."""
    data = read_map_file(file)
    start = data.lstrip(_BEFORE_THE_TEXT)[:1]
    if not start:
        raise BadFile(f"{file}: the file is empty. Save it again from Tiled.")
    if start == b"<":
        from engine.assets.maps.tiled.xml_reader import read_xml

        raw = read_xml(file, data)
    else:
        raw = read_json(file, data)
    found = raw.get("type") or next((name for key, name in _TELLTALES.items() if key in raw), None)
    if found != kind:
        what = f"a Tiled {found}, not a" if found in _TELLTALES.values() else "not a Tiled"
        raise BadFile(f"{file}: this is {what} {kind}. Give a {kind} that Tiled saved.")
    return raw


def read_json(file: Path, data: bytes) -> Raw:
    """The object that Tiled wrote as JSON; an empty one for any other value. Raises `BadFile`."""
    try:
        raw = json.loads(checked_json(file, data))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadFile(f"{file}, {place}: this is not XML or JSON ({error.msg}). {CURE}") from None
    except ValueError as error:
        raise BadFile(f"{file}: this is not XML or JSON in UTF-8 ({error}). {CURE}") from None
    return raw if isinstance(raw, dict) else {}


def checked_json(file: Path, data: bytes) -> bytes:
    """The JSON as plain UTF-8, once its brackets alone show that it is within the limits."""
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = data.decode(encoding).encode()
    check_json(file, data, MAX_NESTING, MAX_JSON_CONTAINERS)
    return data
