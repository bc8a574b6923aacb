"""Opening a Tiled file, whichever of the two formats it is in and whatever it is called."""

import json
from pathlib import Path
from typing import Any

from engine.assets.maps.tiled.limits import MAX_FILE_BYTES, MAX_NESTING
from engine.assets.maps.tiled.records import CURE, Raw
from engine.core.errors import BadFile

_BEFORE_THE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
# Old JSON files don't state their type, so it is known by the first of these keys they have.
_TELLTALES = {"layers": "map", "object": "template", "tilewidth": "tileset", "maps": "world"}


def read_document(file: Path, kind: str) -> Raw:
    """The map, tileset or template in the file, in the shape of Tiled's JSON. Raises `BadFile`."""
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise BadFile(
                f"{file}: the file is over {MAX_FILE_BYTES >> 20} MB. "
                "Split the map, or choose a compressed layer format."
            )
        data = file.read_bytes()
    except OSError as error:
        raise BadFile(f"{file}: can't read it ({error.strerror}). Check its permissions.") from None
    start = data.lstrip(_BEFORE_THE_TEXT)[:1]
    if not start:
        raise BadFile(f"{file}: the file is empty. Save it again from Tiled.")
    if start == b"<":
        from engine.assets.maps.tiled.xml_reader import read_xml

        raw = read_xml(file, data)
    else:
        raw = _read_json(file, data)
    found = raw.get("type") or next((name for key, name in _TELLTALES.items() if key in raw), None)
    if found != kind:
        what = f"a Tiled {found}, not a" if found in _TELLTALES.values() else "not a Tiled"
        raise BadFile(f"{file}: this is {what} {kind}. Give a {kind} that Tiled saved.")
    return raw


def _read_json(file: Path, data: bytes) -> Raw:
    too_deep = BadFile(f"{file}: values are nested over {MAX_NESTING} deep. Flatten them.")
    try:
        raw = json.loads(data)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadFile(f"{file}, {place}: this is not XML or JSON ({error.msg}). {CURE}") from None
    except ValueError as error:
        raise BadFile(f"{file}: this is not XML or JSON in UTF-8 ({error}). {CURE}") from None
    except RecursionError:
        raise too_deep from None
    if _deeper_than(MAX_NESTING, raw):
        raise too_deep
    return raw if isinstance(raw, dict) else {}


def _deeper_than(limit: int, value: Any) -> bool:
    level = [value]
    for _ in range(limit + 1):
        level = [parent for parent in level if type(parent) in (dict, list)]
        if not level:
            return False
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
        ]
    return True
