"""Records a run, so that it can be written as a replay at any moment."""

import os
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.input import Input
from engine.core.ticks import TICK_RATE
from engine.runtime.codec.files import write_atomically
from engine.runtime.progress.snapshot import Snapshot, portable
from engine.runtime.replay.playback import Check, Contents, Replay, package_of
from engine.runtime.replay.tape import Tape
from engine.runtime.saves.contents import stored_file
from engine.runtime.saves.disk import Disk
from engine.runtime.simulation import Simulation

if TYPE_CHECKING:
    from engine.runtime.definition import GameDefinition

# A digest a second at first, then fewer, which keeps long replays small.
_EARLY, _EARLY_SPACING, _LATE_SPACING = 600 * TICK_RATE, TICK_RATE, 5 * TICK_RATE


def summary(error: BaseException) -> str:
    """The error in one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


class Recorder:
    """Starts a game, as `sim`, and records the ticks that are run through `step`.

    Without `digests` it keeps only inputs, which costs next to nothing.
    """

    def __init__(
        self,
        game: "GameDefinition",
        seed: int = 0,
        *,
        disk: Disk | None = None,
        digests: bool = True,
    ) -> None:
        stored, saves = (list(disk.stored.values()), dict(disk.saves)) if disk else ([], {})
        self._seed, self._digests = seed, digests
        self._stored, self._saves = [stored_file(game, value) for value in stored], saves
        self._snapshot: Snapshot | None = None
        self.sim = Simulation(game, seed, stored=stored, saves=saves, disk=disk)
        self.tape = Tape()
        self.mid_tick = False
        """Whether the latest tick began and never ended, as after a crash."""
        self._checks = [Check.of(self.sim, 0)] if digests else []
        self._crash: tuple[int, str] | None = None
        """The tape's length at the first crash that hasn't been undone, and its error."""

    def step(self, given: Input | None = None) -> None:
        """Run one tick: on that input, or on what `sim.hold` and the like have given."""
        if self.sim.ended:
            return
        given = given or self.sim.controls.next_input()
        news = self.sim.news()
        self.tape.append(given, news)
        self.mid_tick = True
        try:
            self.sim.advance(given, news)
        except Exception as error:
            self._crash = self._crash or (len(self.tape), summary(error))
            raise
        self.mid_tick = False
        if self._digests:
            position = len(self.tape)
            if not position % (_EARLY_SPACING if position < _EARLY else _LATE_SPACING):
                self._checks.append(Check.of(self.sim, position))

    def cut(self, position: int) -> None:
        """Forget the ticks after that many. The caller puts `sim` back to match."""
        self.tape.cut(position)
        self.mid_tick = False
        if self._crash and self._crash[0] > position:
            self._crash = None
        while self._checks and self._checks[-1].position > position:
            self._checks.pop()

    def start_from_here(self) -> None:
        """Forget all so far. The replay will begin with a snapshot of the state as it is now."""
        self._snapshot, self._stored, self._saves = self.sim.snapshot(), [], {}
        self.cut(0)
        self._checks = [Check.of(self.sim, 0)] if self._digests else []

    def save(self, path: str | os.PathLike[str], crash: str = "") -> None:
        """Write the run so far as a replay file. `crash` is the error that it ended in."""
        game, tape, checks = self.sim.game, self.tape, list(self._checks)
        if self._crash:
            # `--dev` can play on from half a tick, but no replay can.
            end, first = self._crash
            crash = crash if crash and end == len(tape) else first
            tape, checks = deepcopy(tape), [check for check in checks if check.position < end]
            tape.cut(end)
        elif not self.mid_tick and not (checks and checks[-1].position == len(tape)):
            checks.append(Check.of(self.sim, len(tape)))
        snapshot = self._snapshot and portable(self._snapshot)
        contents = Contents(
            package_of(game), str(self._seed), self._stored, self._saves, snapshot,
            tape.packed(), checks, crash, tape.news,
        )  # fmt: skip
        replay = Replay(str(path), game.name, len(game.migrations), contents, tape)
        write_atomically(Path(path), replay.to_bytes())
