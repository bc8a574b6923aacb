from math import hypot

import pytest
from pyglet.event import EventDispatcher
from pyglet.math import Vec2

from engine.backend.desktop.gamepads import Gamepads
from engine.core.controls import CONTROLS, PAD_PARTS


class Pad(EventDispatcher):
    event_types = (
        *("on_button_press", "on_button_release"),
        *("on_stick_motion", "on_dpad_motion", "on_trigger_motion"),
    )
    is_open = False

    def open(self):
        self.is_open = True

    def close(self):
        self.is_open = False

    def send(self, event, *details):
        self.dispatch_event(f"on_{event}", self, *details)


class Rig(EventDispatcher):
    """Both the manager and the sink, with one pad there from the start."""

    event_types = ("on_connect", "on_disconnect")

    def __init__(self):
        self.pad, self.held = Pad(), {}
        self.gamepads = Gamepads(self, self)

    def get_controllers(self):
        return [self.pad]

    def plug(self, pad):
        self.dispatch_event("on_connect", pad)
        return pad

    def control(self, name, strength):
        assert name in CONTROLS
        self.held[name] = strength
        if not strength:
            del self.held[name]


@pytest.fixture
def rig():
    return Rig()


def test_a_button_is_reported_for_its_pad_and_for_any(rig):
    rig.pad.send("button_press", "leftshoulder")
    rig.pad.send("button_press", "guide")
    assert rig.held == {"pad:left_shoulder": 1, "pad1:left_shoulder": 1}
    rig.pad.send("button_release", "leftshoulder")
    assert rig.held == {}


def test_every_named_part_can_be_reached(rig):
    seen = set()
    for button in ("a", "b", "x", "y", "start", "back"):
        rig.pad.send("button_press", button)
    for side in ("left", "right"):
        rig.pad.send("button_press", f"{side}shoulder")
        rig.pad.send("button_press", f"{side}stick")
        rig.pad.send("trigger_motion", f"{side}trigger", 1)
        for vector in (Vec2(1, 1), Vec2(-1, -1)):
            rig.pad.send("stick_motion", f"{side}stick", vector)
            rig.pad.send("dpad_motion", vector)
            seen |= set(rig.held)
    assert {name.partition(":")[2] for name in seen} == PAD_PARTS


def test_positive_y_in_an_event_is_up(rig):
    rig.pad.send("stick_motion", "leftstick", Vec2(0, 1))
    rig.pad.send("stick_motion", "rightstick", Vec2(0, -1))
    rig.pad.send("dpad_motion", Vec2(-1, 1))
    assert {name for name in rig.held if name.startswith("pad:")} == {
        *("pad:stick_up", "pad:aim_down", "pad:left", "pad:up")
    }


def test_the_dead_zone_is_round_and_travel_starts_from_nothing(rig):
    rig.pad.send("stick_motion", "leftstick", Vec2(0.14, 0.14))
    rig.pad.send("trigger_motion", "lefttrigger", 0.05)
    assert rig.held == {}
    rig.pad.send("stick_motion", "leftstick", Vec2(0.15, 0.15))
    assert 0 < rig.held["pad:stick_right"] < 0.02
    rig.pad.send("stick_motion", "leftstick", Vec2(1, 0.1))
    right, up = rig.held["pad:stick_right"], rig.held["pad:stick_up"]
    assert (hypot(right, up), up / right) == pytest.approx((1, 0.1))
    rig.pad.send("stick_motion", "leftstick", Vec2(0, 0))
    assert rig.held == {}


def test_unplugging_releases_a_pad_and_leaves_the_next_strongest(rig):
    second = rig.plug(Pad())
    rig.pad.send("trigger_motion", "righttrigger", 1)
    second.send("trigger_motion", "righttrigger", 0.525)
    assert rig.held["pad:right_trigger"] == 1
    rig.dispatch_event("on_disconnect", rig.pad)
    rig.pad.send("button_press", "a")
    assert rig.held == pytest.approx({"pad:right_trigger": 0.5, "pad2:right_trigger": 0.5})


def test_a_fifth_pad_waits_for_a_free_number(rig):
    second, _, _, fifth = (rig.plug(Pad()) for _ in range(4))
    fifth.send("button_press", "b")
    rig.dispatch_event("on_disconnect", second)
    fifth.send("button_press", "a")
    assert rig.held == {"pad:a": 1, "pad2:a": 1}


def test_a_pad_that_cannot_be_opened_takes_no_number(rig):
    class Forbidden(Pad):
        def open(self):
            raise PermissionError

    rig.plug(Forbidden())
    rig.plug(Pad()).send("button_press", "a")
    assert "pad2:a" in rig.held


def test_closing_releases_everything(rig):
    rig.pad.send("button_press", "a")
    rig.gamepads.close()
    assert rig.held == {}
    assert not rig.pad.is_open
    assert not rig.plug(Pad()).is_open


def test_the_real_system_is_quiet_whatever_it_has(rig, capfd):
    Gamepads(rig).close()
    assert capfd.readouterr() == ("", "")
