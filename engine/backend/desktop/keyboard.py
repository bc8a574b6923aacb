"""Keys by their physical position, and typed text.

pyglet names a key for what it types, which depends on the layout and on Shift. So each system
has a small hook here that gets at the key's own number.
"""

import sys
from collections.abc import Callable
from typing import Any

from engine.backend.desktop import key_codes, x11
from engine.core.controls import ControlSink, pasted

_X11_PRESS, _X11_RELEASE = 2, 3
_WINDOWS_KEY_MESSAGES = {0x100: True, 0x101: False, 0x104: True, 0x105: False}
_WINDOWS_WAS_DOWN = 1 << 30
_SHORTCUTS = {"c": "copy", "x": "cut", "v": "paste"}
_COMMAND = {"left_super", "right_super"}
_MODIFIERS = {f"{s}_{key}" for s in ("left", "right") for key in ("shift", "ctrl", "alt", "super")}


class _Utf8(str):
    """On X11 pyglet hands over as many bytes as the text's length, too few if it has accents."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self.encode())


class Keyboard:
    """Reports a pyglet window's keys and text to `sink`. Keep it for as long as the window.

    Auto-repeat types text but is never a press. Losing focus releases every key. The window's own
    `on_key_press` is no longer called, so Escape doesn't close it. macOS sends no key-up while
    Cmd is down, so a key pressed then is a tap, and the others are let go along with Cmd.
    """

    def __init__(self, window: Any, sink: ControlSink) -> None:
        from pyglet.window import key

        self._sink, self._window = sink, window
        self._letters = {key.C: "c", key.X: "x", key.V: "v"}
        self._accelerator, self._command_keys = key.MOD_ACCEL, key.MOD_ACCEL | key.MOD_ALT
        self._held: set[str] = set()
        self._backspace = key.MOTION_BACKSPACE
        # The keys whose pyglet symbol can be trusted on this system.
        self._by_symbol: dict[int, str] = {}
        self._command_hides_releases = sys.platform == "darwin"
        hooks = {"win32": self._hook_windows, "darwin": self._hook_macos}
        self._is_x11 = sys.platform not in hooks
        hooks.get(sys.platform, self._hook_x11)(window, key)
        window.push_handlers(
            on_key_press=self._on_key_press,
            on_key_release=self._on_key_release,
            on_text=self._on_text,
            on_text_motion=self._on_text_motion,
            on_text_motion_select=self._on_text_motion,
            on_deactivate=self._release_all,
        )

    def _hook_x11(self, window: Any, key: Any) -> None:
        def on_event(event: Any) -> None:
            self._report(key_codes.X11.get(event.xkey.keycode), event.type == _X11_PRESS)

        for kind in (_X11_PRESS, _X11_RELEASE):
            _listen(window, kind, on_event)
        window.push_handlers(on_activate=self._release_missed)

    def _release_missed(self) -> None:
        """Full screen replaces the X window, and a release that went to the old one is lost."""
        down = {key_codes.X11.get(code) for code in x11.keys_down(self._window)}
        for name in sorted(self._held - down):
            self._report(name, False)

    def _hook_windows(self, window: Any, key: Any) -> None:
        # With both Shift keys down Windows sends one release, so pyglet reads those raw.
        self._by_symbol = {key.LSHIFT: "left_shift", key.RSHIFT: "right_shift"}

        def on_message(message: int, _: int, details: int) -> None:
            name = key_codes.WINDOWS.get(details >> 16 & 0x1FF)
            down = _WINDOWS_KEY_MESSAGES[message]
            if name not in self._by_symbol.values() and not (down and details & _WINDOWS_WAS_DOWN):
                self._report(name, down)

        for message in _WINDOWS_KEY_MESSAGES:
            _listen(window, message, on_message)

    def _hook_macos(self, window: Any, key: Any) -> None:
        from pyglet.libs.darwin.quartzkey import keymap

        # pyglet asks the layout only about the keys that this table lacks.
        for code, name in key_codes.MACOS.items():
            self._by_symbol[keymap.setdefault(code, key.user_key(code + 1))] = name

    def _report(self, name: str | None, down: bool) -> None:
        if name is not None and down != (name in self._held):
            self._held ^= {name}
            self._sink.control(name, float(down))

    def _release_all(self) -> None:
        for name in sorted(self._held):
            self._report(name, False)

    def _on_key_press(self, symbol: int, modifiers: int) -> bool:
        name = self._by_symbol.get(symbol)
        self._report(name, True)
        if self._command_hides_releases and self._held & _COMMAND and name not in _MODIFIERS:
            self._report(name, False)
        # On macOS the hook hides the layout's letter, so a shortcut goes by the key's place.
        command = _SHORTCUTS.get(self._letters.get(symbol, name or ""))
        # On Windows, AltGr is Ctrl and Alt.
        if command and modifiers & self._command_keys == self._accelerator:
            self._use_clipboard(command)
        return True

    def _use_clipboard(self, command: str) -> None:
        selected = self._sink.selection()
        # Without a field, Ctrl and V are just keys, and the clipboard must stay out of the replay.
        if command == "paste" and selected is not None:
            window = self._window
            text = x11.clipboard_text(window) if self._is_x11 else window.get_clipboard_text()
            self._sink.type(pasted(text))
        elif selected:
            self._window.set_clipboard_text(
                _Utf8(selected) if sys.platform == "linux" else selected
            )
            self._sink.type("\b" * (command == "cut"))

    def _on_key_release(self, symbol: int, modifiers: int) -> None:
        name = self._by_symbol.get(symbol)
        self._report(name, False)
        if self._command_hides_releases and name in _COMMAND:
            for other in sorted(self._held - _MODIFIERS):
                self._report(other, False)

    def _on_text(self, text: str) -> None:
        if text == "\r":
            self._sink.type("\n")
        elif text.isprintable():
            self._sink.type(text)

    def _on_text_motion(self, motion: int) -> None:
        if motion == self._backspace:
            self._sink.type("\b")


def _listen(window: Any, kind: int, listener: Callable[..., None]) -> None:
    """Call `listener` with each system event of one kind, before pyglet handles it."""
    for handlers in (window._event_handlers, window._view_event_handlers):
        if kind in handlers:

            def both(*event: Any, handler: Callable[..., Any] = handlers[kind]) -> Any:
                listener(*event)
                return handler(*event)

            handlers[kind] = both
