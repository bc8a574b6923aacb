"""Pictures drawn as text, one character a pixel."""

from collections.abc import Sequence
from textwrap import dedent

from engine.core.errors import BadType, BadValue

CLEAR = ". "
"""The characters that stand for no pixel."""


def text_rows(rows: str | Sequence[str]) -> list[str]:
    """The rows of a drawing, all of one length. A single string is dedented and split in lines."""
    if isinstance(rows, str):
        rows = dedent("\n".join(rows.splitlines())).strip("\n").splitlines()
    lines = list(rows)
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            raise BadType(f"Row {number} is {line!r}. Give each row as a string.")
        if len(line) != len(lines[0]):
            raise BadValue(
                f"Row {number}, {line!r}, has {len(line)} characters but row 1 has "
                f"{len(lines[0])}. Pad the rows to one length with '.'."
            )
    return lines
