"""Turns one tick's input into a command for a widget, alike for keys, gamepads and the mouse."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.core.controls import KEYS
from engine.core.ticks import to_ticks
from engine.core.world import World

STEPS = {"up": -1, "down": 1, "left": -1, "right": 1}
FIXED_CONTROLS = {
    **{f"{device}{way}": way for way in STEPS for device in ("", "pad:", "pad:stick_")},
    **dict.fromkeys(("enter", "numpad_enter", "pad:a"), "confirm"),
    **dict.fromkeys(("escape", "pad:b"), "back"),
    "mouse:left": "click",
}
"""These work every widget whatever they are bound to, so no rebinding can lock a player out."""

_ACTIONS = {"click": "click", "pause": "back", "action": "confirm", **{way: way for way in STEPS}}
_REPEAT_AFTER = to_ticks(0.35)
_REPEAT_EVERY = to_ticks(0.08)


@dataclass(slots=True)
class Steering:
    """What a widget remembers of the input."""

    pointer: tuple[int, int] | None = None
    """None until the widget's first tick."""
    holding: str = ""
    held_ticks: int = 0
    wheel: float = 0

    def just_spawned(self, world: World) -> bool:
        """Whether this tick's press may be the very one that made a system spawn the widget."""
        return self.pointer is None and world.tick > 1


class Command(NamedTuple):
    """One tick's input to a widget."""

    name: str
    """A direction, "confirm", "back", "click", or "" for nothing."""
    repeated: bool
    pointer_moved: bool
    wheel: int
    """Whole clicks; toward the player is positive."""
    live: bool = True
    """False if the widget takes no input just now."""


def steer(world: World, state: Steering, active: bool = True, typing: bool = False) -> Command:
    """What the player asks for on this tick. With `typing`, only the fixed keys steer."""
    given = world.input
    just_spawned = state.just_spawned(world)
    moved = state.pointer not in (None, given.mouse)
    state.pointer = given.mouse
    if not active:
        state.holding = ""
        return Command("", False, False, 0, False)
    names = [FIXED_CONTROLS[control] for control in given.controls if control in FIXED_CONTROLS]
    if not (typing and (given.text or not KEYS.isdisjoint(given.controls))):
        names += [name for action, name in _ACTIONS.items() if action in given.presses]
    name = names[0] if names and (names[0] in STEPS or not just_spawned) else ""
    repeated = False
    if name:
        state.holding, state.held_ticks = name, 0
    elif state.holding not in given.down:
        state.holding = ""
    elif state.holding in STEPS:
        state.held_ticks += 1
        late = state.held_ticks - _REPEAT_AFTER
        if late >= 0 and late % _REPEAT_EVERY == 0:
            name, repeated = state.holding, True
    state.wheel -= given.wheel
    clicks = int(state.wheel)
    state.wheel -= clicks
    return Command(name, repeated, moved, clicks)


def is_clicking(world: World) -> bool:
    """Whether the mouse button, or a finger, went down on this tick."""
    return "click" in world.input.presses or "mouse:left" in world.input.controls
