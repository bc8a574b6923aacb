"""Fingers: taps, swipes, the on-screen stick and buttons, and typing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.assets.colour import rgba
from engine.features.ui.text_field import TextField, edited_field
from engine.runtime.definition import GameDefinition
from engine.runtime.live.driver import Driver
from engine.runtime.live.pads import stick_strengths
from engine.runtime.live.seams import DeviceSink
from engine.runtime.touch_controls import TouchControls

SWIPE = 20
"""How far a finger goes, in CSS pixels, before it has swiped and not tapped."""

_NONE = TouchControls(steering=None, buttons={})


def controls_of(game: GameDefinition) -> TouchControls:
    """What a game has on a touch screen."""
    if isinstance(game.touch, TouchControls):
        return game.touch
    return TouchControls() if game.touch else _NONE


def layout(game: GameDefinition) -> dict[str, Any]:
    """What `page/touch.js` is to show."""
    controls = controls_of(game)
    labels = controls.labels(game.actions)
    return {
        "stick": controls.steering == "stick",
        "buttons": [(action, label) for action, label in labels.items() if action != "pause"],
        "pause": labels.get("pause"),
        "colour": "rgb({} {} {})".format(*rgba(controls.colour)),
        "opacity": controls.opacity,
        "scale": controls.scale,
    }


@dataclass(slots=True)
class _Finger:
    number: int
    x: float
    y: float
    """Where it came down, or last swiped to."""
    swiped: int | None = None
    """The direction of its latest swipe."""


class Touches:
    """Passes the events of `page/touch.js` on to a driver."""

    def __init__(self, driver: Driver, sink: DeviceSink) -> None:
        self._driver, self._sink = driver, sink
        self._controls = controls_of(driver.sim.game)
        self._finger: _Finger | None = None
        """The first finger on the picture. Others there do nothing until it lifts."""
        self._held: dict[str, float] = {}

    def take(self, event: Sequence[Any]) -> None:
        """Act on one event. Places are in the canvas's real pixels, `ratio` to a CSS pixel."""
        match event:
            case "finger", "down", number, x, y, _ if self._finger is None:
                self._finger = _Finger(number, x, y)
                if self._controls.steering != "swipes":
                    self._click(x, y, 1)
            case "finger", phase, number, x, y, ratio:
                if self._finger and self._finger.number == number:
                    self._follow(self._finger, phase, x, y, ratio)
            case "stick", x, y:
                strengths = stick_strengths(x, -y)
                for action, strength in zip(self._controls.directions, strengths, strict=True):
                    self._hold(action, strength)
            case "button", action, down:
                self._hold(action, float(down))
            case "field", text if field := self.text_field():
                # A phone's keyboard rewrites whole words, so the field's text is typed afresh.
                self._sink.type("\b" * field.limit + text)
            case ("blur",):
                self._finger = None
                for action in self._held:
                    self._hold(action, 0)

    def text_field(self) -> TextField | None:
        """The field that is waiting for the player to type."""
        return edited_field(self._driver.sim.world)

    def _follow(self, finger: _Finger, phase: str, x: float, y: float, ratio: float) -> None:
        lifted = phase in ("up", "cancel")
        if lifted:
            self._finger = None
        if self._controls.steering != "swipes":
            self._click(x, y, not lifted)
            return
        across, down = x - finger.x, y - finger.y
        if phase != "cancel" and max(abs(across), abs(down)) >= SWIPE * ratio:
            way = int(across > 0) if abs(across) > abs(down) else 2 + (down > 0)
            if way != finger.swiped:
                self._hold(self._controls.directions[way], 1)
                self._hold(self._controls.directions[way], 0)
            finger.x, finger.y, finger.swiped = x, y, way
        elif phase == "up" and finger.swiped is None:
            self._click(x, y, 1)
            self._click(x, y, 0)

    def _click(self, x: float, y: float, strength: float) -> None:
        self._sink.point(x, y)
        self._sink.control("mouse:left", float(strength))

    def _hold(self, action: str, strength: float) -> None:
        if not self._driver.bot and strength != self._held.get(action, 0):
            self._held[action] = strength
            self._driver.hold(action, strength)
