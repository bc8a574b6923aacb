"""Gamepads: up to four, plugged in at any time."""

import warnings
from contextlib import suppress
from typing import Any

from engine.core.controls import MAX_PADS, ControlSink
from engine.runtime.live.pads import Pads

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


class Gamepads:
    """Reports every pad to `sink`, as "padN:part" and as "pad:part", the strongest of them all.

    A new pad takes the lowest free number; a fifth waits for one. Where the system has no gamepad
    support it reports nothing. `manager` stands in for pyglet's `ControllerManager` in tests.
    Keep the object for as long as it should report.
    """

    def __init__(self, sink: ControlSink, manager: Any = None) -> None:
        self._pads = Pads(sink)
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
        for controller in list(self._pads.plugged):
            self.on_disconnect(controller)

    def on_connect(self, controller: Any) -> None:
        """pyglet's event for a pad plugged in."""
        if controller in self._pads.plugged or controller in self._waiting:
            return
        if len(self._pads.plugged) == MAX_PADS:
            self._waiting.append(controller)
            return
        # It may be forbidden or gone again, and each system raises its own error for that.
        with suppress(Exception):
            controller.open()
            controller.push_handlers(self)
            self._pads.plug(controller)

    def on_disconnect(self, controller: Any) -> None:
        """pyglet's event for a pad unplugged."""
        if controller in self._waiting:
            self._waiting.remove(controller)
        if controller not in self._pads.plugged:
            return
        self._pads.unplug(controller)
        controller.remove_handlers(self)
        with suppress(Exception):
            controller.close()
        if self._waiting:
            self.on_connect(self._waiting.pop(0))

    def on_button_press(self, controller: Any, button: str) -> None:
        """pyglet's event. Some pads' triggers are buttons."""
        if button in _BUTTONS:
            self._pads.button(controller, _BUTTONS[button], 1)

    def on_button_release(self, controller: Any, button: str) -> None:
        """pyglet's event."""
        if button in _BUTTONS:
            self._pads.button(controller, _BUTTONS[button], 0)

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        """pyglet's event."""
        if trigger in _BUTTONS:
            self._pads.trigger(controller, _BUTTONS[trigger], value)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        """pyglet's event. In its events y is up on every system. Its polled `lefty` is not."""
        self._pads.stick(controller, _STICKS[stick], vector.x, vector.y)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        """pyglet's event."""
        self._pads.dpad(controller, vector.x, vector.y)


def _system_manager() -> Any:
    # It raises without /dev/input or a display, and warns of parts of a pad that it can't map.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        from pyglet.input import ControllerManager

        return ControllerManager()
    return None
