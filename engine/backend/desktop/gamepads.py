"""Gamepads: up to four, plugged in at any time."""

import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from math import hypot
from typing import Any

from engine.core.controls import MAX_PADS, ControlSink

STICK_DEAD_ZONE = 0.2
TRIGGER_DEAD_ZONE = 0.1
# Many sticks and triggers never quite reach 1.
FULL_TRAVEL = 0.95

_BUTTONS = {
    **{name: name for name in ("a", "b", "x", "y", "start", "back")},
    "leftshoulder": "left_shoulder",
    "rightshoulder": "right_shoulder",
    "leftstick": "left_thumb",
    "rightstick": "right_thumb",
    "lefttrigger": "left_trigger",
    "righttrigger": "right_trigger",
}
_STICKS = {"leftstick": "stick_", "rightstick": "aim_"}


@dataclass(slots=True)
class _Pad:
    number: int
    strengths: dict[str, float] = field(default_factory=dict)


class Gamepads:
    """Reports every pad to `sink`, as "padN:part" and as "pad:part", the strongest of them all.

    A new pad takes the lowest free number; a fifth waits for one. Where the system has no gamepad
    support it reports nothing. `manager` stands in for pyglet's `ControllerManager` in tests.
    Keep the object for as long as it should report.
    """

    def __init__(self, sink: ControlSink, manager: Any = None) -> None:
        self._sink = sink
        self._pads: dict[Any, _Pad] = {}
        self._waiting: list[Any] = []
        self._manager = manager or _system_manager()
        if self._manager is not None:
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)

    def close(self) -> None:
        """Release every control and let go of the devices."""
        if self._manager is not None:
            self._manager.remove_handlers(self)
            self._manager = None
        self._waiting.clear()
        for controller in list(self._pads):
            self.on_disconnect(controller)

    def on_connect(self, controller: Any) -> None:
        """pyglet's event for a pad plugged in."""
        if controller in self._pads or controller in self._waiting:
            return
        free = set(range(1, MAX_PADS + 1)) - {pad.number for pad in self._pads.values()}
        if not free:
            self._waiting.append(controller)
            return
        # It may be forbidden or gone again, and each system raises its own error for that.
        with suppress(Exception):
            controller.open()
            controller.push_handlers(self)
            self._pads[controller] = _Pad(min(free))

    def on_disconnect(self, controller: Any) -> None:
        """pyglet's event for a pad unplugged."""
        if controller in self._waiting:
            self._waiting.remove(controller)
        if controller not in self._pads:
            return
        for part in list(self._pads[controller].strengths):
            self._report(controller, part, 0)
        del self._pads[controller]
        controller.remove_handlers(self)
        with suppress(Exception):
            controller.close()
        if self._waiting:
            self.on_connect(self._waiting.pop(0))

    def on_button_press(self, controller: Any, button: str) -> None:
        """pyglet's event. Some pads' triggers are buttons."""
        self._report(controller, _BUTTONS.get(button), 1)

    def on_button_release(self, controller: Any, button: str) -> None:
        """pyglet's event."""
        self._report(controller, _BUTTONS.get(button), 0)

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        """pyglet's event."""
        self._report(controller, _BUTTONS.get(trigger), _rescaled(value, TRIGGER_DEAD_ZONE))

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        """pyglet's event. The dead zone is round, so it doesn't bend the direction."""
        length = hypot(vector.x, vector.y)
        scale = _rescaled(length, STICK_DEAD_ZONE) / length if length else 0
        self._report_directions(controller, _STICKS[stick], vector.x * scale, vector.y * scale)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        """pyglet's event."""
        self._report_directions(controller, "", vector.x, vector.y)

    def _report_directions(self, controller: Any, prefix: str, x: float, y: float) -> None:
        # In pyglet's events y is up on every system. Its polled `lefty` is not.
        for direction, strength in (("left", -x), ("right", x), ("up", y), ("down", -y)):
            self._report(controller, prefix + direction, strength)

    def _report(self, controller: Any, part: str | None, strength: float) -> None:
        pad = self._pads[controller]
        strength = max(0.0, min(float(strength), 1.0))
        if part is None or strength == pad.strengths.get(part, 0):
            return
        pad.strengths[part] = strength
        self._sink.control(f"pad{pad.number}:{part}", strength)
        strongest = max(other.strengths.get(part, 0.0) for other in self._pads.values())
        self._sink.control(f"pad:{part}", strongest)


def _rescaled(travel: float, dead_zone: float) -> float:
    """From 0 at the edge of the dead zone to 1 at full travel."""
    return max(0.0, min((travel - dead_zone) / (FULL_TRAVEL - dead_zone), 1.0))


def _system_manager() -> Any:
    # It raises without /dev/input or a display, and warns of parts of a pad that it can't map.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        from pyglet.input import ControllerManager

        return ControllerManager()
    return None
