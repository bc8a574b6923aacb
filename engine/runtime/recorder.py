"""Records a run, so that it can be written as a replay at any moment."""

import os
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.core.input import Input
from engine.core.ticks import TICK_RATE
from engine.runtime.codec.files import write_atomically
from engine.runtime.progress.snapshot import Snapshot, portable
from engine.runtime.replay.playback import Check, Contents, Playback, Replay, package_of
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

    Without `digests` it keeps only inputs, which costs next to nothing. An `online` run is a match:
    it starts in the game's scene for that, and reads the disk but never writes. With `start`, it
    goes on from a replay that hasn't been played.
    """

    def __init__(
        self,
        game: "GameDefinition",
        seed: int = 0,
        *,
        disk: Disk | None = None,
        digests: bool = True,
        online: bool = False,
        start: Playback | None = None,
    ) -> None:
        self._digests = digests
        self._snapshot: Snapshot | None = None
        if start:
            self.sim, self._beginning = start.sim, start.replay.contents
        else:
            stored, saves = (list(disk.stored.values()), dict(disk.saves)) if disk else ([], {})
            files = [stored_file(game, value) for value in stored]
            self._beginning = Contents(
                package_of(game), str(seed), files, saves, None, Tape().packed(), [], "", {},
                online=online,
            )  # fmt: skip
            scene, disk = (game.online, None) if online else (None, disk)
            self.sim = Simulation(game, seed, scene, stored=stored, saves=saves, disk=disk)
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

    def add_check(self) -> Check:
        """Put a digest of the present state in the replay, and return it."""
        self._checks.append(Check.of(self.sim, len(self.tape)))
        return self._checks[-1]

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
        self._snapshot = self.sim.snapshot()
        self.cut(0)
        self._checks = [Check.of(self.sim, 0)] if self._digests else []

    def save(self, path: str | os.PathLike[str], crash: str = "") -> None:
        """Write the run so far as a replay file. `crash` is the error that it ended in."""
        write_atomically(Path(path), self.to_bytes(crash))

    def present_state(self) -> bytes:
        """The file of a replay that starts from the present state, and has no inputs."""
        return self._file(self.sim.snapshot(), Tape(), [Check.of(self.sim, 0)], "")

    def to_bytes(self, crash: str = "") -> bytes:
        """The file that `save` writes."""
        tape, checks = self.tape, list(self._checks)
        if self._crash:
            # `--dev` can play on from half a tick, but no replay can.
            end, first = self._crash
            crash = crash if crash and end == len(tape) else first
            tape, checks = deepcopy(tape), [check for check in checks if check.position < end]
            tape.cut(end)
        elif not self.mid_tick and not (checks and checks[-1].position == len(tape)):
            checks.append(Check.of(self.sim, len(tape)))
        return self._file(self._snapshot, tape, checks, crash)

    def _file(
        self, snapshot: Snapshot | None, tape: Tape, checks: list[Check], crash: str
    ) -> bytes:
        game, beginning = self.sim.game, self._beginning
        if snapshot:
            beginning = replace(beginning, stored=[], saves={}, snapshot=portable(snapshot))
        contents = replace(
            beginning, package=package_of(game), inputs=tape.packed(), checks=checks, crash=crash,
            news=tape.news, others=[other.packed() for other in tape.others],
        )  # fmt: skip
        return Replay("", game.name, len(game.migrations), contents, tape).to_bytes()
