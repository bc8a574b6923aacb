"""The inputs of a run, tick by tick, in twelve bytes each, and the news that some ticks had."""

import pickle
import zlib
from array import array
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from engine.core.controls import MAX_PADS
from engine.core.errors import BadFile
from engine.core.input import FULL_STRENGTH, Input
from engine.runtime.saves.news import News

_COLUMNS = 3
_BLOCK = 1024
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
    modifiers: list[tuple[str, ...]] | None = None
    presence: list[Literal["here", "leaving", "away", "joining", "sharing"]] | None = None
    others: list[Annotated[int, Meta(ge=0, lt=MAX_PADS)]] | None = None
    """How many other players the tick has. Each has a tape of its own."""


_buttons_of = attrgetter(*Packed._fields[1:-1])
_LATER_COLUMNS = (), "here", 0
"""What each column stands at in a file from before there was one."""
_IDLE = Input()


_Buttons = tuple[Any, ...]


class _ButtonTable:
    """Distinct inputs, compressed a block at a time, as a moving stick makes one on most ticks."""

    def __init__(self) -> None:
        self._sealed: list[bytes] = []
        self._opened: tuple[int, list[_Buttons]] = -1, []
        self._indexes: dict[object, int] = {}
        self.latest: list[_Buttons] = []

    def __iter__(self) -> Iterator[_Buttons]:
        return map(self.__getitem__, range(len(self._sealed) * _BLOCK + len(self.latest)))

    def __getitem__(self, index: int) -> _Buttons:
        block = index // _BLOCK
        if block >= len(self._sealed):
            return self.latest[index - len(self._sealed) * _BLOCK]
        if self._opened[0] != block:
            # These bytes never leave the process, so they can be trusted.
            self._opened = block, pickle.loads(zlib.decompress(self._sealed[block]))
        return self._opened[1][index % _BLOCK]

    def index(self, given: Input) -> int:
        """The place of the input, leaving its mouse aside. It is added if it isn't a recent one."""
        if len(self.latest) == _BLOCK:
            self._sealed.append(zlib.compress(pickle.dumps(self.latest), 1))
            self.latest, self._indexes = [], {}
        buttons = *_buttons_of(given), len(given.others)
        # 1 and 1.0 are equal as keys, but not to a digest.
        which = self._indexes.setdefault((buttons, type(given.wheel)), len(self.latest))
        if which == len(self.latest):
            self.latest.append(buttons)
        return len(self._sealed) * _BLOCK + which


class Tape:
    """A list of Inputs. A row is a place in a table of distinct ones, then the mouse's x and y."""

    def __init__(self) -> None:
        self.news: dict[int, tuple[News, ...]] = {}
        """What storage told the game, by the index of the tick that it came before."""
        self.others: list[Tape] = []
        """The other players' inputs, each as long as this tape."""
        self._buttons = _ButtonTable()
        self._rows = array("i")
        self._last: Input | None = None
        self._last_row = (0, 0, 0)

    def __len__(self) -> int:
        return len(self._rows) // _COLUMNS

    def __getitem__(self, index: int) -> Input:
        which, x, y = self._rows[index * _COLUMNS : (index + 1) * _COLUMNS]
        buttons = self._buttons[which]
        down, presses, releases, partial, wheel, text, controls, held, presence, count = buttons
        others = tuple(tape[index] for tape in self.others[:count]) if count else ()
        return Input(
            down, presses, releases, partial, (x, y), wheel, text, controls, None, held, others,
            presence,
        )  # fmt: skip

    def tick(self, index: int) -> tuple[Input, tuple[News, ...]]:
        """All that came from outside for a tick, as `Simulation.advance` takes it."""
        return self[index], self.news.get(index, ())

    def append(self, given: Input, news: tuple[News, ...] = ()) -> None:
        """Add the next tick's input."""
        if news:
            self.news[len(self)] = news
        if given.others or self.others:
            self._append_others(given.others)
        if given is not self._last:
            self._last, self._last_row = given, (self._buttons.index(given), *given.mouse)
        self._rows.extend(self._last_row)

    def cut(self, length: int) -> None:
        """Keep only that many inputs."""
        del self._rows[length * _COLUMNS :]
        for tape in self.others:
            tape.cut(length)
        while self.news and next(reversed(self.news)) >= length:
            self.news.popitem()

    def _append_others(self, others: tuple[Input, ...]) -> None:
        self.others += [Tape() for _ in others[len(self.others) :]]
        for seat, tape in enumerate(self.others):
            for _ in range(len(self) - len(tape)):
                tape.append(_IDLE)
            tape.append(others[seat] if seat < len(others) else _IDLE)

    def packed(self) -> Packed:
        """The tape for a file. The mouse is given as moves, since those are small."""
        columns = np.array(self._rows, "<i4").reshape(-1, _COLUMNS)
        moves = np.diff(columns[:, 1:], axis=0, prepend=np.zeros((1, 2), "<i4"))
        columns[:, 1:] = (moves << 1) ^ (moves >> 31)
        buttons = list(self._buttons)
        table = ([row[i] for row in buttons] for i in range(len(Packed._fields) - 1))
        return Packed(columns.view(np.uint8).T.tobytes(), *table)

    @classmethod
    def unpacked(cls, packed: Packed, others: Sequence[Packed] = ()) -> "Tape":
        """The tape that `packed` described, for reading."""
        later = [
            [default] * len(packed.down) if column is None else column
            for default, column in zip(_LATER_COLUMNS, packed[-3:], strict=True)
        ]
        buttons = list(zip(*packed[1:-3], *later, strict=True))
        planes = np.frombuffer(packed.rows, np.uint8).reshape(4 * _COLUMNS, -1)
        tape = cls()
        tape._buttons.latest = buttons
        tape._rows = array("i", [0]) * (_COLUMNS * planes.shape[1])
        columns = np.frombuffer(tape._rows, np.uint32).reshape(-1, _COLUMNS)
        # A column at a time, so that a long tape is never in memory many times over.
        for index in range(_COLUMNS):
            column: Any = planes[4 * index : 4 * index + 4].T.copy().view("<u4").ravel()
            if index:
                signs = -(column & 1)
                column >>= 1
                column ^= signs
                np.cumsum(column, out=column)
            elif len(column) and column.max() >= len(buttons):
                raise BadFile("its inputs are damaged")
            columns[:, index] = column
        tape.others = list(map(cls.unpacked, others))
        if any(len(other) != len(tape) for other in tape.others):
            raise BadFile("some of its inputs are missing")
        return tape
