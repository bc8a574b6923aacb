"""Gamepads' numbers and dead zones, which are the same on every platform."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from math import sqrt

from engine.core.controls import MAX_PADS, ControlSink

STICK_DEAD_ZONE = 0.2
TRIGGER_DEAD_ZONE = 0.1
# Many sticks and triggers never quite reach 1.
FULL_TRAVEL = 0.95

_DIRECTIONS = ("left", "right", "up", "down")


@dataclass(slots=True)
class _Pad:
    number: int
    strengths: dict[str, float] = field(default_factory=dict)


class Pads:
    """Reports every pad to `sink`, as "padN:part" and as "pad:part", the strongest of them all.

    A platform knows each pad by a `device` of its own choosing. For sticks, y is up.
    """

    def __init__(self, sink: ControlSink) -> None:
        self._sink = sink
        self.plugged: dict[Hashable, _Pad] = {}

    def plug(self, device: Hashable) -> bool:
        """Give a new pad the lowest free number. Returns whether the pad has one."""
        if device not in self.plugged:
            if free := set(range(1, MAX_PADS + 1)) - {pad.number for pad in self.plugged.values()}:
                self.plugged[device] = _Pad(min(free))
            return bool(free)
        return True

    def unplug(self, device: Hashable) -> None:
        """Release a pad's controls, and its number."""
        if device in self.plugged:
            for part in list(self.plugged[device].strengths):
                self.button(device, part, 0)
            del self.plugged[device]

    def button(self, device: Hashable, part: str, strength: float) -> None:
        """A part of a pad is now at that strength."""
        pad, strength = self.plugged[device], _clamped(strength)
        if strength != pad.strengths.get(part, 0):
            pad.strengths[part] = strength
            self._sink.control(f"pad{pad.number}:{part}", strength)
            strongest = max(other.strengths.get(part, 0.0) for other in self.plugged.values())
            self._sink.control(f"pad:{part}", strongest)

    def trigger(self, device: Hashable, part: str, travel: float) -> None:
        """A trigger is pulled that far."""
        self.button(device, part, _rescaled(travel, TRIGGER_DEAD_ZONE))

    def stick(self, device: Hashable, prefix: str, x: float, y: float) -> None:
        """The stick whose parts start with that prefix is pushed to there."""
        for direction, strength in zip(_DIRECTIONS, stick_strengths(x, y), strict=True):
            self.button(device, prefix + direction, strength)

    def dpad(self, device: Hashable, x: float, y: float) -> None:
        """The D-pad points that way."""
        for direction, strength in zip(_DIRECTIONS, (-x, x, y, -y), strict=True):
            self.button(device, direction, strength)


def stick_strengths(x: float, y: float) -> list[float]:
    """For left, right, up and down. The dead zone is round, so it doesn't bend the direction."""
    length = sqrt(x * x + y * y)
    scale = _rescaled(length, STICK_DEAD_ZONE) / length if length else 0
    return [_clamped(part * scale) for part in (-x, x, y, -y)]


def _rescaled(travel: float, dead_zone: float) -> float:
    """From 0 at the edge of the dead zone to 1 at full travel."""
    return _clamped((travel - dead_zone) / (FULL_TRAVEL - dead_zone))


def _clamped(strength: float) -> float:
    return max(0.0, min(float(strength), 1.0))
