import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from engine.backend.desktop import key_codes
from engine.backend.desktop.keyboard import Keyboard
from engine.core.controls import KEYS

# Runs each command in turn beside a real window, then prints what the sink was told.
WINDOW = """
import json, subprocess, sys, time
from engine.backend.desktop.keyboard import Keyboard
import pyglet

class Sink:
    keys, text = [], ""
    def control(self, name, strength): self.keys.append("-+"[int(strength)] + name)
    def type(self, text): self.text += text

layout, *commands = sys.argv[1:]
other, window, sink = pyglet.window.Window(40, 40), pyglet.window.Window(40, 40), Sink()
keyboard = Keyboard(window, sink)
subprocess.run(["setxkbmap", layout], check=True)
try:
    for command in ["windowfocus --sync {window}", *commands]:
        words = command.format(window=window._window, other=other._window).split()
        subprocess.run(["xdotool", *(word for word in words if word != "FULL")], check=True)
        if "FULL" in words:
            window.set_fullscreen(True)
        pyglet.libs.x11.xlib.XSync(window._x_display, False)
        window.dispatch_events()
finally:
    subprocess.run(["setxkbmap", "us"], check=True)
print(json.dumps([" ".join(sink.keys), sink.text, window.has_exit]))
"""


@pytest.fixture
def press(display):
    if not (shutil.which("xdotool") and shutil.which("setxkbmap")):
        pytest.skip("xdotool and setxkbmap are needed to press keys")

    def press(*commands, layout="us"):
        done = subprocess.run(
            [sys.executable, "-c", WINDOW, layout, *commands],
            env=os.environ | {"DISPLAY": display},
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert done.returncode == 0, done.stderr
        keys, text, closed = json.loads(done.stdout)
        assert not closed
        return keys, text

    return press


@pytest.mark.parametrize("table", [key_codes.X11, key_codes.WINDOWS, key_codes.MACOS])
def test_each_system_has_one_code_for_every_key(table):
    assert sorted(table.values()) == sorted(KEYS)


@pytest.mark.display
def test_keys_have_their_us_names_and_escape_leaves_the_window_open(press):
    keys, text = press("key w Left Escape bracketleft F9 KP_Add Return BackSpace Delete")
    names = "w left escape left_bracket f9 numpad_plus enter backspace delete"
    assert keys == " ".join(f"+{name} -{name}" for name in names.split())
    assert text == "w[+\n\b"


@pytest.mark.display
def test_a_french_keyboard_has_the_same_keys_and_its_own_text(press):
    assert press("key 25 38 11", layout="fr") == ("+w -w +a -a +2 -2", "zqé")


@pytest.mark.display
def test_shift_does_not_change_which_key_is_released(press):
    keys, _ = press("keydown 11 keydown 50 keyup 11 keyup 50 key 11")
    assert keys == "+2 +left_shift -2 -left_shift +2 -2"


@pytest.mark.display
def test_auto_repeat_types_but_does_not_press(press):
    keys, text = press("keydown BackSpace sleep 1 keyup BackSpace")
    assert keys == "+backspace -backspace"
    assert text.startswith("\b\b")


@pytest.mark.display
def test_losing_focus_releases_a_key_and_its_next_press_works(press):
    away, back = "windowfocus --sync {other}", "windowfocus --sync {window}"
    assert press("keydown d", away, "keyup d", back, "key d")[0] == "+d -d +d -d"


@pytest.mark.display
def test_a_key_let_go_as_full_screen_replaces_the_window_is_not_stuck(press):
    back = "windowfocus --sync {window}"
    keys, _ = press("keydown a keydown F11", "keyup F11 FULL", back, "key F11", "keyup a")
    assert keys == "+a +f11 -f11 +f11 -f11 -a"


def attach(monkeypatch, platform):
    """A keyboard on a stand-in for another system's window."""
    key = SimpleNamespace(MOTION_BACKSPACE=1, LSHIFT=2, RSHIFT=3, user_key=lambda code: code << 32)
    vars(key).update(C=4, X=5, V=6, MOD_ACCEL=1, MOD_ALT=2)
    monkeypatch.setitem(sys.modules, "pyglet.window", SimpleNamespace(key=key))
    window = SimpleNamespace(
        _event_handlers=dict.fromkeys((0x100, 0x101), lambda *message: "pyglet's answer"),
        _view_event_handlers={},
        seen=[],
    )
    window.push_handlers = vars(window).update
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        window.sink = SimpleNamespace(control=lambda *change: window.seen.append(change))
        Keyboard(window, window.sink)
    return window


def test_windows_keys_come_from_scan_codes(monkeypatch):
    window = attach(monkeypatch, "win32")
    down, up = window._event_handlers.values()
    assert down(0x100, ord("Z"), 0x0011_0001) == "pyglet's answer"
    down(0x100, ord("Z"), 0x4011_0001)
    up(0x101, ord("Z"), 0xC011_0001)
    down(0x100, 0x26, 0x0148_0001)
    window.on_key_press(2, 0)
    assert window.seen == [("w", 1), ("w", 0), ("up", 1), ("left_shift", 1)]


def test_macos_keys_come_from_virtual_key_codes(monkeypatch):
    keymap = {0x7E: 99}
    quartzkey = SimpleNamespace(keymap=keymap)
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.quartzkey", quartzkey)
    window = attach(monkeypatch, "darwin")
    window.on_key_press(keymap[0x00], 0)
    window.on_key_press(99, 0)
    window.on_key_release(keymap[0x00], 0)
    assert window.seen == [("a", 1), ("up", 1), ("a", 0)]


def test_macos_keys_are_let_go_though_cmd_hides_their_releases(monkeypatch):
    keymap = {}
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.quartzkey", SimpleNamespace(keymap=keymap))
    window = attach(monkeypatch, "darwin")
    a, s, command, shift = (keymap[code] for code in (0x00, 0x01, 0x37, 0x38))
    for symbol in (shift, a, command, s, s):
        window.on_key_press(symbol, 0)
    window.on_key_release(command, 0)
    assert window.seen[3:] == [*[("s", 1), ("s", 0)] * 2, ("left_super", 0), ("a", 0)]


def test_cmd_v_pastes_one_line_on_macos_but_not_with_alt(monkeypatch):
    keymap, typed = {}, []
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.quartzkey", SimpleNamespace(keymap=keymap))
    window = attach(monkeypatch, "darwin")
    window.get_clipboard_text = lambda: "one\r\ntwo\b"
    window.sink.selection, window.sink.type = lambda: "", typed.append
    for modifiers in 0, 1, 3:
        window.on_key_press(keymap[0x09], modifiers)
    assert typed == ["one two"]
