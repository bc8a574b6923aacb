"""The rules by which a player changes the controls of an action."""

from collections.abc import Mapping

Bindings = Mapping[str, tuple[str, ...]]

WAYS_OUT = ("escape", "pad:start")
"""These cancel a rebinding, so they can't be given to an action, and "pause" never loses them."""


def is_pad(control: str) -> bool:
    """Whether the control is on a gamepad, rather than the keyboard or mouse."""
    return control.startswith("pad")


def on_device(controls: tuple[str, ...], pad: bool) -> tuple[str, ...]:
    """Only the gamepad's controls, or only the others."""
    return tuple(control for control in controls if is_pad(control) == pad)


def rebound(
    defaults: Bindings, changes: Bindings, action: str, control: str
) -> dict[str, tuple[str, ...]]:
    """The player's changes once `control` replaces the action's controls on that device.

    Another action that had the control loses it, unless the game itself has the two share one.
    If that leaves the other with nothing on the device, it gets the controls that were replaced;
    where there were none, the two share the control.
    """
    pad = is_pad(control)
    if pad and (own := on_device(defaults[action], pad)):
        # In a game for several players, an action stays with its player's pad.
        control = f"{own[0].partition(':')[0]}:{control.partition(':')[2]}"
    table = {name: changes.get(name, controls) for name, controls in defaults.items()}
    freed = tuple(c for c in on_device(table[action], pad) if c != control and c not in WAYS_OUT)
    for other, controls in table.items():
        shared = set(on_device(defaults[other], pad)) & set(defaults[action])
        if other not in (action, "click") and control in controls and not shared:
            kept = tuple(c for c in controls if c != control)
            table[other] = kept if on_device(kept, pad) else kept + (freed or (control,))
    kept = tuple(c for c in table[action] if is_pad(c) != pad or c in WAYS_OUT)
    table[action] = (control, *kept)
    return _differences(defaults, table)


def reset(defaults: Bindings, changes: Bindings, pad: bool) -> dict[str, tuple[str, ...]]:
    """The player's changes without those to one device."""
    table = {
        name: on_device(controls, pad) + on_device(changes.get(name, controls), not pad)
        for name, controls in defaults.items()
    }
    return _differences(defaults, table)


def _differences(defaults: Bindings, table: Bindings) -> dict[str, tuple[str, ...]]:
    return {name: new for name, new in table.items() if set(new) != set(defaults[name])}
