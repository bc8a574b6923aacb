"""Turns keys, buttons and sticks into one Input value for each tick."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from engine.core.controls import KEYS
from engine.core.input import FULL_STRENGTH, Input, unknown_action

DEFAULT_ACTIONS: Mapping[str, tuple[str, ...]] = {
    "left": ("left", "a", "pad:left", "pad:stick_left"),
    "right": ("right", "d", "pad:right", "pad:stick_right"),
    "up": ("up", "w", "pad:up", "pad:stick_up"),
    "down": ("down", "s", "pad:down", "pad:stick_down"),
    "action": ("space", "enter", "pad:a"),
    "pause": ("escape", "p", "pad:start"),
    "click": ("mouse:left",),
}

_HELD = FULL_STRENGTH // 2
_MODIFIERS = {
    "ctrl": ("left_ctrl", "right_ctrl", "left_super", "right_super"),
    "shift": ("left_shift", "right_shift"),
}


@dataclass(slots=True)
class Pending:
    """What has come from outside and no tick has seen yet."""

    strengths: dict[str, int] = field(default_factory=dict)
    """How far each action is pushed now."""
    changes: list[tuple[str, bool]] = field(default_factory=list)
    down: tuple[str, ...] = ()
    """The actions that the last tick saw held."""
    mouse: tuple[int, int] = (0, 0)
    wheel: float = 0
    text: str = ""
    controls: list[str] = field(default_factory=list)
    modifiers: tuple[str, ...] = ()
    clicks: tuple[tuple[int, int], ...] = ()
    """Where the pointer was at each change of "click" that a device made."""
    others: tuple["Pending", ...] = ()
    """In the first player's: the other players'."""

    def unshared(self) -> "Pending":
        """The same, with copies of the other players'."""
        if not self.others:
            return self
        copies = (Pending(*(copy(getattr(o, n)) for n in self.__slots__)) for o in self.others)
        return replace(self, others=tuple(copies))


class Controls:
    """Collects input between ticks. It is the `ControlSink` that devices report to."""

    def __init__(self, actions: Mapping[str, Sequence[str]]) -> None:
        self.pending = Pending()
        self._actions = actions
        self._bindings = dict(actions)
        self._pushed: dict[str, int] = {}
        self._quiet = Input(actions=actions)
        self._turned = 0.0

    def seat(self, player: int) -> "Controls":
        """The controls of one of the game's players."""
        return self

    def rebind(self, changes: Mapping[str, Sequence[str]]) -> None:
        """Use the player's bindings in place of the game's, for the actions that have some."""
        bindings = {action: changes.get(action, own) for action, own in self._actions.items()}
        if bindings != self._bindings:
            self._bindings = bindings
            for action in list(self.pending.strengths):
                self._follow_controls(action)

    def control(self, name: str, strength: float) -> None:
        """A key, button or stick has moved."""
        steps = round(strength * FULL_STRENGTH)
        if self._pushed.get(name, 0) < _HELD <= steps:
            self.pending.controls.append(name)
            if name in KEYS:
                self.pending.modifiers = tuple(
                    modifier
                    for modifier, keys in _MODIFIERS.items()
                    if any(self._pushed.get(key) for key in keys)
                )
        self._pushed[name] = steps
        for action, names in self._bindings.items():
            if name in names:
                pending, before = self.pending, len(self.pending.changes)
                self._follow_controls(action)
                if action == "click" and len(pending.changes) > before:
                    pending.clicks += (pending.mouse,)

    def release_all(self) -> None:
        """Let go of all that is held, as its release will go elsewhere."""
        for name in list(self._pushed):
            self.control(name, 0)
        for action in list(self.pending.strengths):
            self.push(action, 0)

    def hold(self, action: str, strength: float) -> None:
        """An action is pushed that far, from 0 to 1, by no control of its own."""
        self.push(action, round(strength * FULL_STRENGTH))

    def type(self, text: str) -> None:
        """Text was typed."""
        self.pending.text += text

    def scroll(self, clicks: float) -> None:
        """The wheel has turned. A trackpad's fractions add up, and press it at each whole click."""
        self.pending.wheel += clicks
        self._turned = clicks + (self._turned if self._turned * clicks >= 0 else 0)
        # The rounding lets ten tenths make a click.
        if whole := int(round(self._turned, 6)):
            self._turned -= whole
            for strength in (1, 0):
                self.control("wheel:up" if whole > 0 else "wheel:down", strength)

    def push(self, action: str, steps: int) -> None:
        """An action has moved to that many 64ths. From half way, it counts as held."""
        if not isinstance(action, str) or action not in self._actions:
            raise unknown_action(str(action), self._actions)
        strengths = self.pending.strengths
        if (strengths.pop(action, 0) >= _HELD) != (steps >= _HELD):
            self.pending.changes.append((action, steps >= _HELD))
        if steps:
            strengths[action] = steps

    def next_input(self) -> Input:
        """The input for the next tick. Whatever follows a press waits for the tick after.

        However slow the frames, a tick sees the pointer where its button went down or came up.
        """
        pending, quiet = self.pending, self._quiet
        partial = tuple(sorted(p for p in pending.strengths.items() if p[1] < FULL_STRENGTH))
        if not (pending.changes or pending.wheel or pending.text or pending.controls):
            if (quiet.down, quiet.partial, quiet.mouse) != (pending.down, partial, pending.mouse):
                self._quiet = Input(
                    pending.down, (), (), partial, pending.mouse, 0, "", (), self._actions
                )
            return self._quiet
        down, presses, releases = set(pending.down), list[str](), list[str]()
        changes, pending.changes = pending.changes, []
        mouse, clicked = pending.mouse, False
        for action, pressed in changes:
            if action in presses or (clicked and action == "click"):
                pending.changes.append((action, pressed))
                continue
            if action == "click" and pending.clicks:
                mouse, pending.clicks, clicked = pending.clicks[0], pending.clicks[1:], True
            if pressed:
                presses.append(action)
                down.add(action)
            else:
                releases.append(action)
                down.discard(action)
        pending.down = tuple(sorted(down))
        controls, later = pending.controls, []
        if clicked:
            # A press of the button is told along with its click, and so at its place.
            ours = ["mouse:left"] * controls.count("mouse:left")
            now = ours[: "click" in presses]
            controls, later = [c for c in controls if c not in ours] + now, ours[len(now) :]
        result = Input(
            pending.down, tuple(presses), tuple(releases), partial, mouse,
            pending.wheel, pending.text, tuple(controls), self._actions, pending.modifiers,
        )  # fmt: skip
        pending.wheel, pending.text, pending.controls, pending.modifiers = 0, "", later, ()
        return result

    def _follow_controls(self, action: str) -> None:
        self.push(action, max((self._pushed.get(n, 0) for n in self._bindings[action]), default=0))
