"""An agent's choices, and the input that each gives the game."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from operator import index
from typing import Any

from gymnasium import spaces

from engine.core.errors import BadType, BadValue
from engine.core.input import Input, unknown_action
from engine.runtime.definition import GameDefinition

NOTHING = "-"
_ACROSS, _ALONG = ("left", "right"), ("up", "down")
_MOST_REMEMBERED = 4096


class Actions:
    """Numbered sets of actions to hold; with a pointer, a cell of the screen as well."""

    def __init__(
        self,
        game: GameDefinition,
        choices: Sequence[str] | None,
        tapped: Iterable[str],
        pointer: tuple[int, int] | None,
    ) -> None:
        if choices is None:
            choices = _every_choice(game, clicks=pointer is not None)
        if isinstance(choices, str) or not choices or not all(isinstance(c, str) for c in choices):
            raise BadType(f'actions takes a list such as ["-", "left+action"], not {choices!r}.')
        self.names = list(choices)
        self._held = [() if c == NOTHING else tuple(sorted({*c.split("+")})) for c in choices]
        self._tapped = frozenset([tapped] if isinstance(tapped, str) else tapped)
        for action in sorted(self._tapped.union(*self._held)):
            if action not in game.actions:
                raise unknown_action(action, game.actions)
        self._game = game
        self._cells = None if pointer is None else whole_pair(pointer, "pointer")
        self._inputs: dict[tuple[tuple[str, ...], int], tuple[Input, Input]] = {}
        self.space: spaces.Space[Any] = spaces.Discrete(len(choices))
        if self._cells:
            self.space = spaces.MultiDiscrete([len(choices), *self._cells])

    def inputs(self, down: tuple[str, ...], action: Any) -> tuple[Input, Input]:
        """The input of a step's first tick and of its others, when `down` was held before it."""
        if self._cells is None:
            return self._buttons(down, self._whole(action, len(self.names), action))
        if not hasattr(action, "__len__") or len(action) != 3:
            raise self._refusal(action)
        limits = len(self.names), *self._cells
        choice, *cell = (
            self._whole(n, most, action) for n, most in zip(action, limits, strict=True)
        )
        sides = zip(cell, self._cells, self._game.size, strict=True)
        x, y = ((2 * at + 1) * side // (2 * cells) for at, cells, side in sides)
        first, rest = self._buttons(down, choice)
        return replace(first, mouse=(x, y)), replace(rest, mouse=(x, y))

    def _buttons(self, down: tuple[str, ...], choice: int) -> tuple[Input, Input]:
        if known := self._inputs.get((down, choice)):
            return known
        if len(self._inputs) >= _MOST_REMEMBERED:
            self._inputs.clear()
        held, actions = self._held[choice], self._game.actions
        presses = tuple(a for a in held if a not in down or a in self._tapped)
        releases = tuple(a for a in down if a not in held or a in self._tapped)
        # Widgets and games that tell the mouse's buttons apart look for the button itself.
        controls = ("mouse:left",) if "click" in presses else ()
        first = Input(held, presses, releases, controls=controls, actions=actions)
        known = self._inputs[down, choice] = first, Input(held, actions=actions)
        return known

    def _whole(self, number: Any, limit: int, action: Any) -> int:
        try:
            if 0 <= (whole := index(number)) < limit:
                return whole
        except TypeError:
            pass
        raise self._refusal(action)

    def _refusal(self, action: object) -> BadValue:
        return BadValue(f"The action {action!r} is not in the action space, {self.space}.")


def whole_pair(pair: Any, name: str) -> tuple[int, int]:
    """An option that is two whole numbers from 1 up."""
    if (
        isinstance(pair, Sequence)
        and len(pair) == 2
        and all(type(n) is int and n > 0 for n in pair)
    ):
        return pair[0], pair[1]
    raise BadValue(f"{name} takes two whole numbers from 1 up, across and down, not {pair!r}.")


def _every_choice(game: GameDefinition, clicks: bool) -> list[str]:
    """Each of the nine ways to lean, alone and with each one of the other actions."""
    left_out = (*_ACROSS, *_ALONG, "pause", *(() if clicks else ("click",)))
    buttons = [action for action in game.actions if action not in left_out]
    choices = product(("", *buttons), ("", *_ALONG), ("", *_ACROSS))
    return ["+".join(filter(None, reversed(parts))) or NOTHING for parts in choices]
