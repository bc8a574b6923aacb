"""Steps a simulation against real time. The frame loop calls this; tests can too."""

from pathlib import Path
from typing import NamedTuple

from engine.core.rect import Rect
from engine.core.ticks import DT
from engine.core.world import World
from engine.features.settings import Settings
from engine.render.tracker import Tracker
from engine.runtime.live.crashes import Crash, record_crash
from engine.runtime.recorder import Recorder
from engine.runtime.simulation import Simulation

LONGEST_STALL = 0.25
"""A frame that takes longer is made up for only this many seconds."""


class Surface(NamedTuple):
    """Where tools draw: the whole window, in pixels of a size that suits text."""

    size: tuple[int, int]
    game: Rect
    """The part that the game's picture fills."""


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
        self.stopped = False
        """Set this to end the run before the next tick."""

    @property
    def done(self) -> bool:
        """Whether the window should close."""
        at_limit = self.limit is not None and self.sim.ticks >= self.limit
        return self.stopped or self.sim.ended or at_limit

    @property
    def settings(self) -> Settings:
        """The settings that the window and the speakers follow."""
        return self.sim.stage.settings

    @property
    def silent(self) -> bool:
        """Whether the game's sounds are held back, as when time stands still."""
        return False

    @property
    def alpha(self) -> float:
        """How far between the last two ticks to draw."""
        return self.clock.alpha

    def advance(self, seconds: float) -> None:
        """Run the ticks that are due after a frame that took so long."""
        self.run_ticks(self.clock.ticks_for(seconds))

    def run_ticks(self, ticks: int) -> None:
        """Run the ticks of one frame."""
        for left in range(ticks, 0, -1):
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
        self.step()

    def step(self) -> None:
        """Run one tick on the input that has been given."""
        self.sim.step()

    def overlay(self, surface: Surface) -> World | None:
        """A world to draw over the game's picture, which is no part of the game."""
        return None

    def failed(self, error: Exception) -> None:
        """The game couldn't be drawn. If this returns, the window keeps the last picture."""
        raise error

    def end(self) -> None:
        """The run is over, and not by a crash. A game that keeps a player's files hears of it."""
        self.stopped = True
        if self.sim.disk:
            self.sim.stage.end()

    def crashed(self, error: Exception, path: Path | None = None) -> Crash | None:
        """The run is over, by this error. Returns what to tell the player, if it was recorded.

        `path` is where the replay goes, on a platform that has one place for it.
        """
        return None

    def control(self, name: str, strength: float) -> None:
        """A key, button or stick has moved."""
        if not self.bot or name in ("f10", "f11"):
            self.sim.controls.control(name, strength)

    def hold(self, action: str, strength: float) -> None:
        """An action is pushed from a touch screen."""
        self.sim.hold(action, strength)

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


class RecordingDriver(Driver):
    """Plays a recorder's simulation live."""

    def __init__(self, recorder: Recorder, *, bot: bool = False, limit: int | None = None) -> None:
        super().__init__(recorder.sim, bot=bot, limit=limit)
        self.recorder = recorder
        self.record: Path | None = None
        """Where the replay is written when the run ends."""

    def step(self) -> None:
        self.recorder.step()

    def save_replay(self) -> None:
        """Write the replay, if one was asked for and it hasn't been written."""
        path, self.record = self.record, None
        if path:
            self.recorder.save(path)

    def end(self) -> None:
        try:
            self.save_replay()
        finally:
            super().end()

    def crashed(self, error: Exception, path: Path | None = None) -> Crash | None:
        recorder = self.recorder
        return record_crash(recorder, error, path or self.record) if len(recorder.tape) else None
