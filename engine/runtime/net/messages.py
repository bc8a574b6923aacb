"""What a host and its guests say. Every message is plain data, checked against these types."""

from collections.abc import Callable, Collection
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta

from engine.core.controls import CONTROLS, MAX_PADS
from engine.core.errors import HesperError
from engine.core.input import FULL_STRENGTH, Input
from engine.runtime.replay.playback import Check

T = TypeVar("T")

ROWS_A_MESSAGE = 8
MOST_TEXT = 64
"""The most characters that a player types on one tick. More wait for the next."""
_MOST_CONTROLS, _MOST_WHEEL, _FARTHEST, _LARGEST_ROW = 16, 1000, 2**15, 2048

_Tick = Annotated[int, Meta(ge=0, lt=2**31)]
_Seat = Annotated[int, Meta(ge=0, lt=MAX_PADS)]
_Word = Annotated[str, Meta(max_length=100)]
_Pixel = Annotated[int, Meta(ge=-_FARTHEST, le=_FARTHEST)]


class BrokenRule(HesperError):
    """The other machine sent what no copy of the game would."""


class Row(msgspec.Struct, array_like=True, omit_defaults=True, forbid_unknown_fields=True):
    """One player's input for one tick."""

    down: tuple[str, ...] = ()
    presses: tuple[str, ...] = ()
    releases: tuple[str, ...] = ()
    mouse: tuple[_Pixel, _Pixel] = (0, 0)
    partial: tuple[tuple[str, Annotated[int, Meta(gt=0, lt=FULL_STRENGTH)]], ...] = ()
    controls: Annotated[tuple[str, ...], Meta(max_length=_MOST_CONTROLS)] = ()
    modifiers: Annotated[tuple[Literal["ctrl", "shift"], ...], Meta(max_length=2)] = ()
    wheel: Annotated[float, Meta(ge=-_MOST_WHEEL, le=_MOST_WHEEL)] = 0.0
    text: Annotated[str, Meta(max_length=MOST_TEXT)] = ""
    presence: Literal["here", "leaving", "away", "joining", "sharing"] = "here"

    @classmethod
    def of(cls, given: Input) -> "Row":
        """An input, brought within the limits."""
        x, y = (max(-_FARTHEST, min(part, _FARTHEST)) for part in given.mouse)
        return cls(
            given.down, given.presses, given.releases, (x, y), given.partial,
            given.controls[:_MOST_CONTROLS], given.modifiers,  # type: ignore[arg-type]
            float(max(-_MOST_WHEEL, min(given.wheel, _MOST_WHEEL))),
            given.text[:MOST_TEXT].encode(errors="replace").decode(),
            given.presence,  # type: ignore[arg-type]
        )  # fmt: skip

    def to_input(self, actions: Collection[str]) -> Input:
        """The input, if a player of a game with those actions could have made it."""
        for names in self.down, self.presses, self.releases, [name for name, _ in self.partial]:
            if names and (len(set(names)) < len(names) or any(n not in actions for n in names)):
                raise BrokenRule("an action that the game doesn't have")
        if not CONTROLS.issuperset(self.controls) or len(encode(self)) > _LARGEST_ROW:
            raise BrokenRule("keys that no keyboard has")
        # 0 and 0.0 are equal as a prediction, but not to a digest.
        return Input(
            self.down, self.presses, self.releases, self.partial, self.mouse, self.wheel or 0,
            self.text, self.controls, actions, self.modifiers, presence=self.presence,
        )  # fmt: skip


_Rows = Annotated[list[Row], Meta(max_length=ROWS_A_MESSAGE)]


class _Message(msgspec.Struct, array_like=True, tag=str.lower):
    pass


class Hello(_Message):
    """A guest's first message. It and `Bye` never change, so that any version can be told so."""

    game: _Word
    game_version: _Word
    engine_version: _Word
    token: _Word = ""
    """What proves that a seat was this guest's."""


class Moves(_Message):
    """A guest's next inputs, and the tick that it is at. It has no way to name a seat."""

    tick: _Tick
    rows: _Rows


class Ready(_Message):
    """A guest that came late has caught up."""


class OutOfStep(_Message):
    """A guest's state differs from the host's."""

    check: Check


class Welcome(_Message):
    """A guest's seat, and which seats are taken. It is sent again as others come and go."""

    seat: Annotated[int, Meta(ge=1, lt=MAX_PADS)]
    token: _Word
    taken: Annotated[list[bool], Meta(max_length=MAX_PADS)]


class StatePart(_Message):
    """Some of a replay file that has no inputs, from which the guest is to play on."""

    data: bytes
    is_last: bool


class Seated(_Message):
    """The guest's own inputs count from here on."""

    first: _Tick


class Update(_Message):
    """The host's tick, and the inputs that the guest lacks."""

    tick: _Tick
    lead: Annotated[int, Meta(gt=-(2**31), lt=2**31)]
    """How far the host was past the tick in the guest's latest message, as that arrived."""
    accepted: _Tick
    """How many inputs of the guest's own seat the host has."""
    inputs: Annotated[list[tuple[_Seat, _Rows]], Meta(max_length=MAX_PADS)]


class Digest(_Message):
    """The host's state at a tick that is beyond doubt."""

    check: Check


class Bye(_Message):
    """The host's last message."""

    reason: str
    may_return: bool = False


FromGuest = Hello | Moves | Ready | OutOfStep
FromHost = Welcome | StatePart | Seated | Update | Digest | Bye

encode = msgspec.msgpack.Encoder().encode
_from_guest = msgspec.msgpack.Decoder(FromGuest)
_from_host = msgspec.msgpack.Decoder(FromHost)


def from_guest(data: bytes) -> FromGuest:
    """A guest's message, or else `BrokenRule`."""
    return _decoded(_from_guest.decode, data)


def from_host(data: bytes) -> FromHost:
    """A host's message, or else `BrokenRule`."""
    return _decoded(_from_host.decode, data)


def _decoded(decode: Callable[[bytes], T], data: bytes) -> T:
    try:
        return decode(data)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise BrokenRule("a message that makes no sense") from None
