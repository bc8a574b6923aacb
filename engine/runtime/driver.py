"""Steps a simulation against real time. The window calls this; tests can too."""

from engine.core.ticks import DT
from engine.core.world import World
from engine.render.tracker import Tracker
from engine.runtime.simulation import Simulation

LONGEST_STALL = 0.25
"""A frame that takes longer is made up for only this many seconds."""


class Clock:
    """Turns uneven frames into whole ticks."""

    def __init__(self) -> None:
        self.alpha = 0.0
        """How far real time is past the latest tick, as a share of a tick."""

    def ticks_for(self, seconds: float) -> int:
        """How many ticks are due after a frame that took so long."""
        # The nudge keeps frames of exactly one tick from rounding down to none.
        due = self.alpha + min(max(seconds, 0), LONGEST_STALL) / DT + 1e-9
        ticks = int(due)
        self.alpha = due - ticks
        return ticks


class Driver:
    """Plays a simulation live. Replays and the developer's tools override parts of it."""

    def __init__(self, sim: Simulation, *, bot: bool = False, limit: int | None = None) -> None:
        self.sim, self.bot, self.limit = sim, bot, limit
        self.clock = Clock()

    @property
    def done(self) -> bool:
        """Whether the window should close."""
        return self.sim.ended or (self.limit is not None and self.sim.ticks >= self.limit)

    @property
    def alpha(self) -> float:
        """How far between the last two ticks to draw."""
        return self.clock.alpha

    def advance(self, seconds: float) -> None:
        """Run the ticks that are due after a frame that took so long."""
        for left in range(self.clock.ticks_for(seconds), 0, -1):
            if self.done:
                break
            if left == 1:
                world = self.sim.world
                world.cache(Tracker).remember(world)
            self.tick()

    def tick(self) -> None:
        """Run one tick."""
        if self.bot:
            self.sim.ask_bot()
        self.sim.step()

    def overlays(self) -> list[World]:
        """Worlds to draw over the game, which are no part of it."""
        return []

    def control(self, name: str, strength: float) -> None:
        """A key, button or stick has moved."""
        if not self.bot or name in ("f10", "f11"):
            self.sim.controls.control(name, strength)

    def type(self, text: str) -> None:
        """Text was typed."""
        if not self.bot:
            self.sim.type(text)

    def point(self, x: float, y: float) -> None:
        """The mouse has moved to a game pixel."""
        if not self.bot:
            self.sim.point(x, y)

    def scroll(self, clicks: float) -> None:
        """The wheel has turned."""
        if not self.bot:
            self.sim.scroll(clicks)
