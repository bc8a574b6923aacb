"""Divides one machine's keyboard and pads among a game's players."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from engine.core.controls import KEYS
from engine.core.input import FULL_STRENGTH, Input, PlayerJoined, PlayerLeft
from engine.runtime.controls import Controls, Pending

RIGHT_HALF = frozenset().union(
    "7890yuiophjklnm",
    ("minus", "equal", "left_bracket", "right_bracket", "backslash", "semicolon", "apostrophe"),
    ("comma", "period", "slash", "enter", "backspace", "left", "up", "down"),
    ("insert", "delete", "home", "end", "page_up", "page_down"),
    (key for key in KEYS if key.startswith(("right", "numpad"))),
)
"""The second player's keys."""

_IDLE = Input()
_EVENTS = {"leaving": PlayerLeft, "joining": PlayerJoined}


def seated(inputs: Sequence[Input]) -> Input:
    """One tick's input, from each player's. Idle players at the end leave no trace in it."""
    count = len(inputs)
    while count > 1 and inputs[count - 1] == _IDLE:
        count -= 1
    return replace(inputs[0], others=tuple(inputs[1:count])) if count > 1 else inputs[0]


def comings_and_goings(given: Input) -> list[object]:
    """The events for the players who leave or join on a tick."""
    return [
        _EVENTS[other.presence](player)
        for player, other in enumerate(given.others, 1)
        if other.presence in _EVENTS
    ]


class Seats(Controls):
    """The first player's controls, which hand the other players theirs.

    Devices are divided only while `divided()` is true. Otherwise the first player has them all.
    """

    def __init__(
        self, actions: Mapping[str, Sequence[str]], players: int, divided: Callable[[], bool]
    ) -> None:
        super().__init__(actions)
        self._others = [Controls(actions) for _ in range(players - 1)]
        self._blank = tuple(Pending() for _ in self._others)
        self._divided, self._was_divided = divided, False
        self._reported: dict[str, float] = {}

    def seat(self, player: int) -> Controls:
        if not player:
            return self
        # A restore replaces `pending`, so that is where every seat's own is kept.
        while len(self.pending.others) < len(self._others):
            self.pending.others += (Pending(),)
        other = self._others[player - 1]
        other.pending = self.pending.others[player - 1]
        return other

    def rebind(self, changes: Mapping[str, Sequence[str]]) -> None:
        super().rebind(changes)
        for player in range(1, len(self._others) + 1):
            self.seat(player).rebind(changes)

    def control(self, name: str, strength: float) -> None:
        self._follow_scene()
        self._reported[name] = strength
        for player, control in self._routes(name):
            if strength:
                Controls.control(self.seat(player), control, strength)
        if not strength:
            del self._reported[name]
            # A key may have been rebound, and so changed seats, while it was down.
            everyone = [(player, name) for player in (0, 1)]
            for player, control in everyone if name in KEYS else self._routes(name):
                Controls.control(self.seat(player), control, 0)

    def release_all(self) -> None:
        for name in list(self._reported):
            self.control(name, 0)
        super().release_all()

    def next_input(self) -> Input:
        self._follow_scene()
        if self.pending.others == self._blank:
            return Controls.next_input(self)
        seats = range(len(self._others) + 1)
        return seated([Controls.next_input(self.seat(player)) for player in seats])

    def _routes(self, name: str) -> list[tuple[int, str]]:
        """The players who hear a control, and the names that they hear it by."""
        if not self._was_divided:
            return [(0, name)]
        device, _, part = name.partition(":")
        if device.startswith("pad") and part:
            player = int(device[3:] or 0) - 1
            is_seat = 0 <= player <= len(self._others)
            return [(player, name), (player, f"pad:{part}")] if is_seat else []
        return [(int(name in RIGHT_HALF and not self._is_only_key(name)), name)]

    def _is_only_key(self, name: str) -> bool:
        """Whether the first player would be left without a key for one of its actions."""
        bound = (controls for controls in self._bindings.values() if name in controls)
        return any(KEYS.intersection(controls) <= RIGHT_HALF for controls in bound)

    def _follow_scene(self) -> None:
        """Move what is held to its new seat. It stays held there, and is no new press."""
        if self._divided() == self._was_divided:
            return
        before = self._heard()
        self._was_divided = not self._was_divided
        after = self._heard()
        for player, control in sorted(before.keys() - after):
            Controls.control(self.seat(player), control, 0)
        for player, control in sorted(after.keys() - before):
            seat = self.seat(player)
            pending = seat.pending
            changes, controls = pending.changes[:], pending.controls[:]
            Controls.control(seat, control, after[player, control])
            held = (name for name, steps in pending.strengths.items() if 2 * steps >= FULL_STRENGTH)
            pending.down = tuple(sorted({*pending.down, *held}))
            pending.changes, pending.controls = changes, controls

    def _heard(self) -> dict[tuple[int, str], float]:
        reported = self._reported.items()
        return {route: strength for name, strength in reported for route in self._routes(name)}
