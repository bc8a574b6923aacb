"""Plays a game under `--dev`: the keys, the reloads, and what shows on screen."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from engine.core.rect import Point, Rect
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.runtime.definition import GameDefinition
from engine.runtime.game import Game
from engine.runtime.live.crashes import record_crash, traceback_text
from engine.runtime.live.driver import RecordingDriver, Surface
from engine.runtime.live.rewind import Rewinder
from engine.runtime.recorder import Recorder, summary
from engine.tools.crashes import report_crash
from engine.tools.dev.inspector import Inspector
from engine.tools.dev.reloader import Reloader, is_new_frame, might_mend
from engine.tools.dev.watcher import Watcher
from engine.tools.overlay import (
    ACCENT,
    BAD,
    DIM,
    LINE,
    PANELS,
    PLAIN,
    Line,
    Overlay,
    height_of,
    width_of,
    wrapped,
)

INSPECT, REWIND, PAUSE, STEP, RESTART = "f1", "f5", "f6", "f7", "f9"
REWIND_SPEED = 2

_HINT = "F1 inspect   F5 rewind   F6 pause   F7 step   F9 restart"
_CURE = "Save a mended file to carry on. F6 tries again, and F9 restarts the scene."
_NOTICE_SECONDS = 2.5
_REPEAT_AFTER = 0.4


class DevDriver(RecordingDriver):
    """`begin` starts a run of a game, at first and at each reload. Call `close` at the end."""

    def __init__(
        self,
        game: Game,
        begin: Callable[[GameDefinition], Recorder],
        *,
        bot: bool = False,
        limit: int | None = None,
    ) -> None:
        super().__init__(begin(game), bot=bot, limit=limit)
        self.paused = self.inspecting = False
        self.error = ""
        """The traceback that is on screen. Nothing ticks while there is one."""
        self.rewinder = Rewinder(self.recorder)
        self._reloader, self._watcher = Reloader(game, begin), Watcher()
        self._inspector, self._overlay = Inspector(), Overlay()
        self._held: dict[str, float] = {}
        self._mouse: Point = (-1, -1)
        self._notice, self._notice_left, self._told = "", 0.0, ""
        self._stepping: float | None = None
        self._rewinding = self._stale = False
        self._undrawn = 0
        self._observe()

    def close(self) -> None:
        """Stop watching files."""
        self._watcher.close()

    @property
    def silent(self) -> bool:
        return self.paused or self._rewinding or bool(self.error)

    @property
    def alpha(self) -> float:
        return 1 if self.silent else self.clock.alpha

    def advance(self, seconds: float) -> None:
        changed, used = self._watcher.changed(), self._reloader.files
        used |= set(filter(is_new_frame, changed))
        if changed := {f for f in changed if f in used or (self.error and might_mend(f))}:
            self.reload(changed)
        self._notice_left -= seconds
        ticks = self.clock.ticks_for(seconds)
        try:
            if self._rewinding:
                self.rewinder.back(ticks * REWIND_SPEED)
            elif not self.silent:
                self.run_ticks(ticks)
            elif self._stepping is not None:
                self._stepping += seconds
                self.run_ticks(min(ticks, 1) if self._stepping > _REPEAT_AFTER else 0)
            self._observe()
        except Exception as error:
            self.failed(error)
        self._inspector.begin_drawing(seconds)

    def tick(self) -> None:
        if self.error:
            return
        try:
            super().tick()
            self.rewinder.note()
        except Exception as error:
            self.failed(error)

    def step(self) -> None:
        host = self.sim.stage.host
        self._undrawn += 1
        if self.inspecting:
            self._inspector.begin_tick()
            host.after_system = self._inspector.after_system
        try:
            super().step()
        finally:
            host.after_system = None

    def failed(self, error: Exception) -> None:
        """Show the error, and undo the tick that it broke off, or those that can't be drawn."""
        if self.error:
            return
        self.error, self._rewinding = traceback_text(error), False
        print(report_crash(record_crash(self.recorder, error)), file=sys.stderr)
        try:
            self.rewinder.back(1 if self.recorder.mid_tick else self._undrawn)
        except Exception as second:
            print(f"That tick can't be undone. {summary(second)}", file=sys.stderr)

    def reload(self, changed: set[Path], restart: bool = False) -> None:
        """Load the game's files again. If that fails, show why and wait for the next save."""
        try:
            recorder, lost = self._reloader.reload(self.sim, changed, restart)
        # A half-written script may well call sys.exit.
        except (Exception, SystemExit) as error:
            self.error, self._stale = traceback_text(error), True
            print(self.error, end="", file=sys.stderr)
            return
        old, self.recorder, self.sim = self.sim, recorder, recorder.sim
        self.rewinder, self.error, self._stale = Rewinder(recorder), "", False
        self._hand_over_controls(old.controls.pending.mouse)
        names = ", ".join(sorted(file.name for file in changed))
        self._say("Restarted." if restart or lost else f"Reloaded {names}.")
        if lost:
            self._tell(lost)

    def control(self, name: str, strength: float) -> None:
        if name == REWIND:
            self._rewind(bool(strength))
        elif name == STEP:
            self._stepping = 0 if strength else None
            if strength:
                self.paused = True
                self.run_ticks(1)
        elif name not in (INSPECT, PAUSE, RESTART):
            self._held[name] = strength
            super().control(name, strength)
        elif strength and name == INSPECT:
            self.inspecting = not self.inspecting
        elif strength and name == RESTART:
            self.reload(set(), restart=True)
        elif strength and self._stale:
            self.reload(set())
        elif strength:
            self.paused, self.error = not (self.paused or self.error), ""

    def point(self, x: float, y: float) -> None:
        self._mouse = x, y
        super().point(x, y)

    def overlay(self, surface: Surface) -> World | None:
        overlay, (w, h) = self._overlay, surface.size
        overlay.begin()
        self._undrawn = 0
        lines: list[Line] = []
        if self._notice_left > 0:
            lines += wrapped(self._notice, PLAIN, w)
        if self._rewinding:
            lines.append((f"Rewinding, {self.rewinder.reach / TICK_RATE:.1f} s left", ACCENT))
        elif self.paused:
            lines.append((f"Paused after tick {self.sim.ticks}", ACCENT))
        lines += wrapped(_HINT, DIM, w)
        top = h - height_of(lines)
        overlay.panel(0, top, max(width_of(line[0]) for line in lines), lines, PANELS + 2)
        if self.error:
            self._draw_error(w, top)
        elif self.inspecting:
            try:
                self._inspector.draw(overlay, surface, self.sim, self._mouse, top)
            # It reads the game's own values, which may be as broken as any.
            except Exception as error:
                self.failed(error)
        return overlay.world

    def _draw_error(self, w: int, h: int) -> None:
        text = self.error.replace(os.path.join(os.getcwd(), ""), "")
        lines: list[Line] = []
        for line in text.splitlines():
            # Carets don't line up in a proportional font.
            if line.strip(" ^~"):
                colour = DIM if line.startswith("  File") else PLAIN if line[0] == " " else BAD
                lines += wrapped(line[:400], colour, w)
        cure = [("", DIM), *wrapped(_CURE, ACCENT, w)]
        room = max(1, h // LINE - len(cure) - 1)
        self._overlay.box(Rect(0, 0, w, h), (40, 0, 8, 150))
        self._overlay.panel(0, 0, w, [*lines[-room:], *cure], PANELS + 1)

    def _rewind(self, held: bool) -> None:
        if held and (problem := self.rewinder.keyframes.problem):
            self._say(f"No rewind. {problem}")
        elif held and not self._stale:
            self._rewinding, self.error = True, ""
        elif self._rewinding:
            self._rewinding = False
            # Taps made meanwhile were not meant for the moment that play goes on from.
            while self.sim.controls.pending.changes:
                self.sim.controls.next_input()

    def _hand_over_controls(self, mouse: tuple[int, int]) -> None:
        """Tell the new run which keys are down, without their counting as presses."""
        controls = self.sim.controls
        for action in list(controls.pending.strengths):
            if action not in self.sim.game.actions:
                del controls.pending.strengths[action]
        for name, strength in self._held.items():
            if strength and not self.bot:
                controls.control(name, strength)
        controls.pending.mouse, controls.pending.controls = mouse, []

    def _observe(self) -> None:
        self._watcher.include(self._reloader.files)
        if problem := self.rewinder.keyframes.problem:
            self._tell(problem)

    def _tell(self, problem: str) -> None:
        if problem != self._told:
            self._told = problem
            self._say(f"There is no rewind, and a reload restarts the game. {problem}", 4)

    def _say(self, notice: str, times_longer: float = 1) -> None:
        self._notice, self._notice_left = notice, _NOTICE_SECONDS * times_longer
        print(notice, file=sys.stderr)
