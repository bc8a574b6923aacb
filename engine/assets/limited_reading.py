"""Reading files, JSON and XML within limits that are checked before the work is done."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from engine.core.errors import BadFile, BadValue

_ONE_KIND = bytes.maketrans(b"{}", b"[]")
_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{}'))


def read_limited(file: Path, most_bytes: int, cure: str = "Split it.") -> bytes:
    """The file's content. Raises `BadFile` if it is too large or can't be read."""
    try:
        if file.stat().st_size > most_bytes:
            raise BadFile(f"{file}: the file is over {most_bytes >> 20} MB. {cure}")
        return file.read_bytes()
    except OSError as error:
        raise BadFile(f"{file}: can't read it ({error.strerror}). Check its permissions.") from None


def check_json(file: Path, utf8: bytes, deepest: int, most_containers: int) -> None:
    """Raise `BadFile` if its brackets alone show that the JSON is too deep or holds too much."""
    unescaped = utf8.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in utf8 else utf8
    marks = np.frombuffer(unescaped.translate(_ONE_KIND, _NOT_MARKS), np.uint8)
    quotes = marks == ord('"')
    brackets = marks[~(np.logical_xor.accumulate(quotes) | quotes)][: 2 * most_containers + 1]
    if np.where(brackets == ord("["), 1, -1).cumsum().max(initial=0) > deepest:
        raise BadFile(f"{file}: values are nested over {deepest} deep. Flatten them.")
    if len(brackets) > 2 * most_containers:
        raise BadFile(f"{file}: it has over {most_containers:,} lists and objects. Split it.")


def walk_xml(
    file: Path,
    xml: str | bytes,
    deepest: int,
    cure: str,
    start: Callable[[str, dict[str, Any], int], object],
    end: Callable[[str], object] = lambda tag: None,
    text: Callable[[str], object] | None = None,
) -> None:
    """Call `start(tag, attributes, line)` and `end(tag)` for each element. Raises `BadFile`.

    Declarations are refused, since they let a small file stand for a vast one.
    """
    from xml.parsers import expat

    parser, depth = expat.ParserCreate(), 0

    def enter(tag: str, attributes: dict[str, Any]) -> None:
        nonlocal depth
        if (depth := depth + 1) > deepest:
            raise BadValue(f"Elements are nested over {deepest} deep. Flatten them.")
        start(tag, attributes, parser.CurrentLineNumber)

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1
        end(tag)

    def refuse(name: str, *_: object) -> None:
        raise BadValue(f"It declares XML entities or attributes, for {name!r:.40}. Remove them.")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        place = f"line {error.lineno}, column {error.offset + 1}"
        cause = expat.ErrorString(error.code)
        raise BadFile(f"{file}, {place}: this is not well-formed XML ({cause}). {cure}") from None
    except (ValueError, LookupError) as error:
        raise BadFile(f"{file}, line {parser.CurrentLineNumber}: {error}") from None
