"""The mouse and its wheel."""

from typing import Any

from engine.runtime.live.seams import DeviceSink

_BUTTONS = {1: "mouse:left", 2: "mouse:middle", 4: "mouse:right"}


class Mouse:
    """Reports a pyglet window's mouse to `sink`. Keep it for as long as the window."""

    def __init__(self, window: Any, sink: DeviceSink, wheel_direction: int) -> None:
        self._window, self._sink, self._wheel_direction = window, sink, wheel_direction
        window.push_handlers(self)

    def on_deactivate(self) -> None:
        self._sink.release_all()

    def on_mouse_motion(self, x: float, y: float, *rest: Any) -> None:
        (w, h), pixels = self._window.get_size(), self._window.get_framebuffer_size()
        self._sink.point((x + 0.5) * pixels[0] / w, (h - y - 0.5) * pixels[1] / h)

    on_mouse_drag = on_mouse_motion

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._button(x, y, button, 1)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._button(x, y, button, 0)

    def on_mouse_scroll(self, x: float, y: float, sideways: float, clicks: float) -> None:
        self._sink.scroll(clicks * self._wheel_direction)

    def _button(self, x: float, y: float, button: int, strength: int) -> None:
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self._sink.control(_BUTTONS[button], strength)
