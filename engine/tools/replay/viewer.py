"""A replay in a window, with pause, step, speed and seek."""

import sys
from time import perf_counter

from engine.core.rect import Point, Rect
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.settings import Settings
from engine.runtime.live.crashes import traceback_text
from engine.runtime.live.driver import Driver, Surface
from engine.runtime.live.keyframes import Keyframes
from engine.runtime.recorder import summary
from engine.runtime.replay.playback import Diverged, Playback
from engine.tools.overlay import (
    ACCENT,
    BAD,
    DIM,
    PADDING,
    PLAIN,
    Line,
    Overlay,
    clock,
    height_of,
    wrapped,
)

SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8, 16)
JUMP = 5 * TICK_RATE

_HELP = "Space pause   , . step   Left Right seek   Up Down speed   H hide"
_TRACK = 6
# A long seek goes on over several frames, so that the window stays alive.
_SEEK_SECONDS = 0.05


class ReplayViewer(Driver):
    """Drives a playback. The keyboard and mouse work the viewer, and never reach the game."""

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback.sim)
        self.playback = playback
        self.paused, self.speed = False, 1.0
        self.target: int | None = None
        """Where a seek is going."""
        self.trouble = ""
        """The first divergence or crash."""
        self._end = len(playback.replay)
        self._keyframes = Keyframes(max(self._end, 1), TICK_RATE)
        self._settings, self._overlay = Settings(), Overlay()
        self._furthest, self._part_tick = -1, 0.0
        self._mouse: Point = (0, 0)
        self._bar: tuple[Surface, Rect] | None = None
        self._shown, self._dragging = True, False
        self._arrived()

    @property
    def position(self) -> int:
        """How many of the replay's ticks have been played."""
        return self.playback.position

    @property
    def done(self) -> bool:
        return self.stopped

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def silent(self) -> bool:
        return not self._playing or self.speed > 2

    @property
    def alpha(self) -> float:
        if not self._playing:
            return 1
        return min(1, self._part_tick + self.clock.alpha * self.speed)

    @property
    def _playing(self) -> bool:
        return not self.paused and self.target is None and self.position < self._end

    def advance(self, seconds: float) -> None:
        if self.target is not None:
            self._approach(self.target)
        elif self._playing:
            ticks, self._part_tick = divmod(
                self._part_tick + self.clock.ticks_for(seconds) * self.speed, 1
            )
            self.run_ticks(int(ticks))

    def tick(self) -> None:
        if self.position >= self._end:
            return
        try:
            self.playback.step()
        except Exception as error:
            self._end = self.position
            self.failed(error)
        else:
            self._arrived()

    def seek(self, position: int) -> None:
        """Go to a tick of the replay, over the next frames."""
        self.target = min(max(position, 0), self._end)

    def failed(self, error: Exception) -> None:
        trouble = f"Crashed on tick {self.sim.ticks}. {summary(error)}"
        if trouble != self.trouble:
            self.trouble, self.paused = trouble, True
            print(traceback_text(error), end="", file=sys.stderr)

    def control(self, name: str, strength: float) -> None:
        here = self.position if self.target is None else self.target
        match name if strength else f"{name} up":
            case "space" if here >= self._end:
                self.paused = False
                self.seek(0)
            case "space":
                self.paused = not self.paused
            case "period" | "comma":
                self.paused = True
                self.seek(here + (1 if name == "period" else -1))
            case "left" | "right" | "home" | "end":
                places = {"left": here - JUMP, "right": here + JUMP, "home": 0, "end": self._end}
                self.seek(places[name])
            case "up" | "down":
                index = SPEEDS.index(self.speed) + (1 if name == "up" else -1)
                self.speed = SPEEDS[min(max(index, 0), len(SPEEDS) - 1)]
            case "mouse:left" | "mouse:left up":
                self._dragging = bool(strength) and self._share_under_mouse() is not None
                self.point(*self._mouse)
            case "h":
                self._shown = not self._shown
            case "f10":
                self._settings.muted = not self._settings.muted
            case "f11":
                self._settings.fullscreen = not self._settings.fullscreen
            case "escape":
                self.stopped = True

    def point(self, x: float, y: float) -> None:
        self._mouse = x, y
        if self._dragging and (share := self._share_under_mouse()) is not None:
            self.seek(round(share * len(self.playback.replay)))

    def type(self, text: str) -> None:
        pass

    def scroll(self, clicks: float) -> None:
        pass

    def overlay(self, surface: Surface) -> World | None:
        self._bar = None
        if not self._shown:
            return None
        (w, h), length, overlay = surface.size, len(self.playback.replay), self._overlay
        state = "Playing" if self._playing else "Paused" if self.position < self._end else "Ended"
        state = state if self.target is None else "Seeking"
        place = f"{clock(self.position)} / {clock(length)}   tick {self.sim.ticks}"
        lines: list[Line] = wrapped(self.trouble, BAD, w) if self.trouble else []
        lines += [(f"{state}  {self.speed:g}x", PLAIN, place), *wrapped(_HELP, DIM, w)]
        top = h - height_of(lines) - _TRACK
        overlay.begin()
        overlay.panel(0, top, w, lines)
        overlay.box(Rect(0, h - _TRACK, w, _TRACK))
        track = Rect(PADDING, h - _TRACK, w - 2 * PADDING, _TRACK - PADDING)
        overlay.box(track, "#4a4f6a")
        overlay.box(track._replace(w=track.w * self.position / max(length, 1)), ACCENT)
        self._bar = surface, track._replace(y=top, h=h - top)
        return overlay.world

    def _share_under_mouse(self) -> float | None:
        if self._bar is None:
            return None
        (_, area), bar = self._bar
        scale = area.w / self.sim.game.size[0]
        x, y = area.x + self._mouse[0] * scale, area.y + self._mouse[1] * scale
        return (x - bar.x) / bar.w if self._dragging or y >= bar.y else None

    def _arrived(self) -> None:
        if self.position <= self._furthest:
            return
        self._furthest = self.position
        self._keyframes.offer(self.sim, self.position)
        try:
            if not self.trouble:
                self.playback.check()
        except Diverged as error:
            self.trouble, self.paused = str(error), True
            print(error, file=sys.stderr)

    def _approach(self, target: int) -> None:
        keyframe = self._keyframes.before(target)
        if keyframe is not None and not keyframe <= self.position <= target:
            self._keyframes.restore(self.sim, keyframe)
            self.playback.position = keyframe
        elif target < self.position:
            # A game that can't be snapshotted is played again from the start.
            self.playback = Playback(self.sim.game, self.playback.replay)
            self.sim = self.playback.sim
        deadline = perf_counter() + _SEEK_SECONDS
        while self.position < min(target, self._end) and perf_counter() < deadline:
            self.tick()
        self.sim.stage.host.sounds.clear()
        if self.position >= min(target, self._end):
            self.target = None
