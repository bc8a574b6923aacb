"""Turns the page's events into what a frame loop's devices report."""

from collections.abc import Collection, Sequence
from typing import Any

from engine.backend.web.key_codes import KEY_NAMES
from engine.core.controls import is_typable
from engine.features.settings import HOTKEYS
from engine.runtime.live.pads import Pads
from engine.runtime.live.seams import DeviceSink

_MOUSE_BUTTONS = {1: "mouse:left", 2: "mouse:right", 4: "mouse:middle"}
# A wheel's click, in each of the units that a WheelEvent may use: pixels, lines and pages.
_WHEEL_CLICK = 100, 3, 1
# The W3C's standard layout.
_PAD_BUTTONS = (
    "a", "b", "x", "y", "left_shoulder", "right_shoulder", "left_trigger", "right_trigger",
    "back", "start", "left_thumb", "right_thumb", "up", "down", "left", "right",
)  # fmt: skip
_BROWSERS_KEYS = {"tab", *(f"f{number}" for number in range(1, 12))}


def claimed_keys(bound: Collection[str]) -> list[str]:
    """The keys that the browser mustn't act on. Tab and F5 stay its own unless they are bound."""
    left = _BROWSERS_KEYS - {*bound, *HOTKEYS}
    return [code for code, name in KEY_NAMES.items() if name not in left]


class PageDevices:
    """The keyboard, the mouse and gamepads. Places are in the canvas's real pixels."""

    def __init__(self) -> None:
        self._buttons = 0
        self._keys: set[str] = set()

    def connect(self, sink: DeviceSink) -> None:
        self.sink, self._pads = sink, Pads(sink)

    def take(self, event: Sequence[Any]) -> None:
        """Report one of the events that `page/input.js` makes."""
        match event:
            case "key", code, down if code in KEY_NAMES:
                self._key(KEY_NAMES[code], down)
            case "text", text:
                self.sink.type("".join(c for c in text if is_typable(c) or c in "\b\n"))
            case "mouse", x, y, buttons:
                self.sink.point(x, y)
                changed, self._buttons = buttons ^ self._buttons, buttons
                for bit, name in _MOUSE_BUTTONS.items():
                    if changed & bit:
                        self.sink.control(name, float(bool(buttons & bit)))
            case "wheel", distance, unit:
                self.sink.scroll(-distance / _WHEEL_CLICK[unit])
            case ("blur",):
                self._buttons, self._keys = 0, set()
                self.sink.release_all()
            case "pad", index, buttons, axes:
                self._pad(index, buttons, axes)
            case "unplugged", index:
                self._pads.unplug(index)

    def _key(self, name: str, down: bool) -> None:
        self._keys = self._keys | {name} if down else self._keys - {name}
        self.sink.control(name, float(down))
        if not down and name.endswith("_super"):
            # macOS sends no news of the keys that came up while Cmd was down.
            while self._keys:
                self.sink.control(self._keys.pop(), 0)

    def _pad(self, index: int, buttons: list[float], axes: list[float]) -> None:
        pads = self._pads
        if not pads.plug(index):
            return
        for part, value in zip(_PAD_BUTTONS, buttons, strict=False):
            (pads.trigger if part.endswith("trigger") else pads.button)(index, part, value)
        for prefix, x, y in zip(("stick_", "aim_"), axes[::2], axes[1::2], strict=False):
            pads.stick(index, prefix, x, -y)
