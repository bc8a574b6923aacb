"""The inputs of a run, tick by tick, in twelve bytes each."""

from array import array
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta

from engine.core.errors import BadFile
from engine.core.input import FULL_STRENGTH, Input

_COLUMNS = 3
_Steps = Annotated[int, Meta(ge=0, le=FULL_STRENGTH)]


class Buttons(NamedTuple):
    """All of an Input but the mouse. Few differ in a run, so each is kept once."""

    down: tuple[str, ...]
    presses: tuple[str, ...]
    releases: tuple[str, ...]
    partial: tuple[tuple[str, _Steps], ...]
    wheel: int | float
    text: str
    controls: tuple[str, ...]


class Tape:
    """A list of Inputs. A row is an index into `buttons`, and the mouse's x and y."""

    def __init__(self) -> None:
        self.buttons: list[Buttons] = []
        self._indexes: dict[tuple[Buttons, type], int] = {}
        self._rows = array("i")
        self._last: Input | None = None
        self._last_row = (0, 0, 0)

    def __len__(self) -> int:
        return len(self._rows) // _COLUMNS

    def __getitem__(self, index: int) -> Input:
        which, x, y = self._rows[index * _COLUMNS : (index + 1) * _COLUMNS]
        down, presses, releases, partial, wheel, text, controls = self.buttons[which]
        return Input(down, presses, releases, partial, (x, y), wheel, text, controls)

    def append(self, given: Input) -> None:
        """Add the next tick's input."""
        if given is not self._last:
            buttons = Buttons(
                given.down, given.presses, given.releases, given.partial,
                given.wheel, given.text, given.controls,
            )  # fmt: skip
            # 1 and 1.0 are equal as keys, but not to a digest.
            which = self._indexes.setdefault((buttons, type(given.wheel)), len(self.buttons))
            if which == len(self.buttons):
                self.buttons.append(buttons)
            self._last, self._last_row = given, (which, *given.mouse)
        self._rows.extend(self._last_row)

    def cut(self, length: int) -> None:
        """Keep only that many inputs."""
        del self._rows[length * _COLUMNS :]

    def packed(self) -> bytes:
        """The rows in a form that compresses well: the mouse as moves, and like bytes together."""
        columns = np.array(self._rows, "<i4").reshape(-1, _COLUMNS)
        moves = np.diff(columns[:, 1:], axis=0, prepend=np.zeros((1, 2), "<i4"))
        columns[:, 1:] = (moves << 1) ^ (moves >> 31)
        return columns.view(np.uint8).T.tobytes()

    @classmethod
    def unpacked(cls, buttons: list[Buttons], data: bytes) -> "Tape":
        """The tape that `packed` described, for reading."""
        planes = np.frombuffer(data, np.uint8).reshape(4 * _COLUMNS, -1)
        columns: Any = planes.T.copy().view("<u4")
        if len(columns) and columns[:, 0].max() >= len(buttons):
            raise BadFile("its inputs are damaged")
        folded = columns[:, 1:]
        columns[:, 1:] = np.cumsum((folded >> 1) ^ -(folded & 1), axis=0, dtype=np.uint32)
        tape = cls()
        tape.buttons = buttons
        tape._rows.frombytes(columns.astype(np.uint32).tobytes())
        return tape
