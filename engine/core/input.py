"""All that reaches a game from outside during one tick."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from math import sqrt

from engine.core.errors import NotFound, choices

FULL_STRENGTH = 64
"""Sticks are quantised to this many steps, so that replays are small and exact."""


@dataclass(frozen=True, slots=True)
class Input:
    """The player's input for one tick, by action name.

    To test a system alone, assign one: `world.input = Input(down=("right",))`.
    """

    down: tuple[str, ...] = ()
    """The actions that are held."""
    presses: tuple[str, ...] = ()
    """The actions that were pressed since the last tick, in the order of pressing."""
    releases: tuple[str, ...] = ()
    """The actions that were let go since the last tick."""
    partial: tuple[tuple[str, int], ...] = ()
    """The actions on a stick or trigger that is pushed part of the way, in 64ths."""
    mouse: tuple[int, int] = (0, 0)
    """The pointer, in game pixels."""
    wheel: float = 0
    """Wheel clicks since the last tick; away from the player is positive."""
    text: str = ""
    """What was typed since the last tick. Backspace is "\\b" and Enter is "\\n"."""
    controls: tuple[str, ...] = ()
    """The keys and buttons that were pressed, whatever they are bound to."""
    actions: Collection[str] | None = field(default=None, compare=False, repr=False)
    """The game's action names. With None, any name is accepted."""
    modifiers: tuple[str, ...] = ()
    """Of "ctrl" (or Cmd) and "shift": those that were down when this tick's keys were pressed."""
    others: tuple["Input", ...] = ()
    """In the first player's input: the other players'. Read them through `world.inputs`."""
    presence: str = "here"
    """Online, a seat goes from "here" through one tick of "leaving" to "away", and "joining".

    The host's is "sharing" on a tick before which it may send the state to a guest.
    """

    @property
    def connected(self) -> bool:
        """Whether this player is there. It is false only online, for a seat that is empty."""
        return self.presence not in ("leaving", "away")

    def held(self, action: str) -> bool:
        """Whether the action is down."""
        return action in self.down or self._check(action)

    def pressed(self, action: str) -> bool:
        """Whether the action went down on this tick. One tick sees each press."""
        return action in self.presses or self._check(action)

    def released(self, action: str) -> bool:
        """Whether the action came up on this tick."""
        return action in self.releases or self._check(action)

    def strength(self, action: str) -> float:
        """How far the action is pushed, from 0 to 1. A key gives 0 or 1."""
        for name, steps in self.partial:
            if name == action:
                return steps / FULL_STRENGTH
        return 1.0 if self.held(action) else 0.0

    def axis(self, negative: str, positive: str) -> float:
        """From -1 to 1: the second action's strength less the first's."""
        return self.strength(positive) - self.strength(negative)

    def direction(
        self, left: str = "left", right: str = "right", up: str = "up", down: str = "down"
    ) -> tuple[float, float]:
        """Where the four actions point. The length is 1 at most, so diagonals are no faster."""
        x, y = self.axis(left, right), self.axis(up, down)
        length = sqrt(x * x + y * y)
        return (x / length, y / length) if length > 1 else (x, y)

    def with_actions(self, actions: Collection[str] | None) -> "Input":
        """The same input, for a game with those action names."""
        others = self.others and tuple(other.with_actions(actions) for other in self.others)
        return replace(self, actions=actions, others=others)

    def _check(self, action: str) -> bool:
        if self.actions is not None and action not in self.actions:
            raise unknown_action(action, self.actions)
        return False


@dataclass(frozen=True, slots=True)
class PlayerLeft:
    """Sent to every scene when an online player drops out. Their input is idle from now on."""

    player: int


@dataclass(frozen=True, slots=True)
class PlayerJoined:
    """Sent to every scene when a player takes an empty seat in a match that is under way."""

    player: int


def unknown_action(action: str, known: Collection[str]) -> NotFound:
    """The error for an action that the game doesn't have."""
    bindings = known.items() if isinstance(known, Mapping) else ()
    if bound := [name for name, controls in bindings if action in controls]:
        return NotFound(f"{action!r} is a key or button. Ask for its action, {bound[0]!r}.")
    return NotFound(
        f"There is no action {action!r}. {choices(action, known)} "
        f"Add your own with Game(..., actions={{{action!r}: ['space']}})."
    )
