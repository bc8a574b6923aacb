"""Opening a Tiled file, whichever of the two formats it is in and whatever it is called."""

import json
from pathlib import Path

import numpy as np

from engine.assets.maps.tiled.limits import MAX_FILE_BYTES, MAX_JSON_CONTAINERS, MAX_NESTING
from engine.assets.maps.tiled.records import CURE, Raw
from engine.core.errors import BadFile

_BEFORE_THE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
# Old JSON files don't state their type, so it is known by the first of these keys they have.
_TELLTALES = {"layers": "map", "object": "template", "tilewidth": "tileset"}
_TELLTALES |= {"maps": "world", "patterns": "world"}
_ONE_KIND = bytes.maketrans(b"{}", b"[]")
_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{}'))


def read_limited(file: Path) -> bytes:
    """The bytes of one of a map's files. Raises `BadFile`."""
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise BadFile(
                f"{file}: the file is over {MAX_FILE_BYTES >> 20} MB. "
                "Split it, or have the editor compress its layers or save its levels separately."
            )
        return file.read_bytes()
    except OSError as error:
        raise BadFile(f"{file}: can't read it ({error.strerror}). Check its permissions.") from None


def read_document(file: Path, kind: str) -> Raw:
    """The map, tileset, template or world in the file, shaped as Tiled's JSON. Raises `BadFile`."""
    data = read_limited(file)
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
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in data else data
    marks = np.frombuffer(unescaped.translate(_ONE_KIND, _NOT_MARKS), np.uint8)
    quotes = marks == ord('"')
    brackets = marks[~(np.logical_xor.accumulate(quotes) | quotes)][: 2 * MAX_JSON_CONTAINERS + 1]
    if np.where(brackets == ord("["), 1, -1).cumsum().max(initial=0) > MAX_NESTING:
        raise BadFile(f"{file}: values are nested over {MAX_NESTING} deep. Flatten them.")
    if len(brackets) > 2 * MAX_JSON_CONTAINERS:
        raise BadFile(f"{file}: it has over {MAX_JSON_CONTAINERS:,} lists and objects. Split it.")
    return data
