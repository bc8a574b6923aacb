"""The inputs of a run, tick by tick, in twelve bytes each."""

from array import array
from operator import attrgetter
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta

from engine.core.errors import BadFile
from engine.core.input import FULL_STRENGTH, Input

_COLUMNS = 3
_Steps = Annotated[int, Meta(ge=0, le=FULL_STRENGTH)]


class Packed(NamedTuple):
    """A tape as a file holds it, with like values together so that it compresses well.

    The lists are a table of the distinct inputs, leaving the mouse aside.
    """

    rows: bytes
    down: list[tuple[str, ...]]
    presses: list[tuple[str, ...]]
    releases: list[tuple[str, ...]]
    partial: list[tuple[tuple[str, _Steps], ...]]
    wheel: list[int | float]
    text: list[str]
    controls: list[tuple[str, ...]]


_buttons_of = attrgetter(*Packed._fields[1:])


class Tape:
    """A list of Inputs. A row is a place in a table of distinct ones, then the mouse's x and y."""

    def __init__(self) -> None:
        self._buttons: list[tuple[Any, ...]] = []
        self._indexes: dict[object, int] = {}
        self._rows = array("i")
        self._last: Input | None = None
        self._last_row = (0, 0, 0)

    def __len__(self) -> int:
        return len(self._rows) // _COLUMNS

    def __getitem__(self, index: int) -> Input:
        which, x, y = self._rows[index * _COLUMNS : (index + 1) * _COLUMNS]
        down, presses, releases, partial, wheel, text, controls = self._buttons[which]
        return Input(down, presses, releases, partial, (x, y), wheel, text, controls)

    def append(self, given: Input) -> None:
        """Add the next tick's input."""
        if given is not self._last:
            buttons = _buttons_of(given)
            # 1 and 1.0 are equal as keys, but not to a digest.
            which = self._indexes.setdefault((buttons, type(given.wheel)), len(self._buttons))
            if which == len(self._buttons):
                self._buttons.append(buttons)
            self._last, self._last_row = given, (which, *given.mouse)
        self._rows.extend(self._last_row)

    def cut(self, length: int) -> None:
        """Keep only that many inputs."""
        del self._rows[length * _COLUMNS :]

    def packed(self) -> Packed:
        """The tape for a file. The mouse is given as moves, since those are small."""
        columns = np.array(self._rows, "<i4").reshape(-1, _COLUMNS)
        moves = np.diff(columns[:, 1:], axis=0, prepend=np.zeros((1, 2), "<i4"))
        columns[:, 1:] = (moves << 1) ^ (moves >> 31)
        table = ([row[i] for row in self._buttons] for i in range(len(Packed._fields) - 1))
        return Packed(columns.view(np.uint8).T.tobytes(), *table)

    @classmethod
    def unpacked(cls, packed: Packed) -> "Tape":
        """The tape that `packed` described, for reading."""
        buttons = list(zip(*packed[1:], strict=True))
        planes = np.frombuffer(packed.rows, np.uint8).reshape(4 * _COLUMNS, -1)
        columns: Any = planes.T.copy().view("<u4")
        if len(columns) and columns[:, 0].max() >= len(buttons):
            raise BadFile("its inputs are damaged")
        folded = columns[:, 1:]
        columns[:, 1:] = np.cumsum((folded >> 1) ^ -(folded & 1), axis=0, dtype=np.uint32)
        tape = cls()
        tape._buttons = buttons
        tape._rows.frombytes(columns.astype(np.uint32).tobytes())
        return tape
