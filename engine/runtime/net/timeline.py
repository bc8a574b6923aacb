"""Rollback: plays on guessed inputs, and plays again from a snapshot when a guess was wrong."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from engine.core.input import Input
from engine.core.ticks import TICK_RATE
from engine.render.tracker import Tracker
from engine.runtime.progress.snapshot import Snapshot
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Check
from engine.runtime.seats import seated

INPUT_DELAY = 2
"""How many ticks a player's own input waits, which spares that many of every rollback."""
MOST_GUESSED = 20
"""How far the game goes past a player's latest input before it waits."""
CHECK_EVERY = TICK_RATE

_SNAPSHOT_EVERY = 4
"""A snapshot costs more than a few ticks do."""
_REMEMBERED = 20 * TICK_RATE
_SETTLED = {"leaving": "away", "joining": "here", "sharing": "here"}


class Files(NamedTuple):
    """A game's stored values and saves after some tick."""

    stored: dict[type, Any]
    saves: dict[str, bytes]


class InputLog:
    """One seat's recent inputs. Input `n` takes the game from tick `n` to the next."""

    def __init__(self, first: int, idle: Input) -> None:
        self.end = first
        self.latest = self.guess = idle
        """The guess at every later input is that the player holds still."""
        self._inputs: dict[int, Input] = {}

    def __getitem__(self, index: int) -> Input:
        return self._inputs[index] if index < self.end else self.guess

    def append(self, given: Input) -> None:
        """Add the next input."""
        self._inputs[self.end] = self.latest = given
        self._inputs.pop(self.end - _REMEMBERED, None)
        self.end += 1
        if given != self.guess:
            self.guess = Input(
                given.down, partial=given.partial, mouse=given.mouse, actions=given.actions,
                presence=_SETTLED.get(given.presence, given.presence),
            )  # fmt: skip

    def reaches(self, index: int) -> bool:
        """Whether it has all inputs from that one on."""
        return index == self.end or index in self._inputs


class Timeline:
    """One machine's run of a match. Once a frame: `give` what came, `correct`, then `step`."""

    def __init__(self, recorder: Recorder) -> None:
        sim = recorder.sim
        idle = Input(actions=sim.game.actions)
        self.logs = [InputLog(sim.ticks, idle) for _ in range(sim.game.players)]
        self.accepted: int | None = None
        """For a guest: how many of its own inputs the host has taken. It may refuse the rest."""
        self.checks: deque[Check] = deque()
        """Digests of confirmed ticks, for the owner to take."""
        self.is_drawn = True
        self.rollbacks = self.ticks_repeated = 0
        self.restart(recorder)

    def restart(self, recorder: Recorder) -> None:
        """Go on from another state of the same match, with the inputs that are here."""
        self.recorder, self.sim = recorder, recorder.sim
        self.tick = self._first = self._wanted = self.sim.ticks
        self._wrong: int | None = None
        self._next_check = (self.tick // CHECK_EVERY + 1) * CHECK_EVERY
        self._snapshots: dict[int, Snapshot] = {self.tick: self.sim.snapshot()}
        self._files = {self.tick: self.files_now()}
        self.checks.clear()

    @property
    def known(self) -> int:
        """The tick up to which nothing is a guess."""
        known = min(log.end for log in self.logs)
        return known if self.accepted is None else min(known, self.accepted)

    @property
    def confirmed(self) -> int:
        """The latest tick that has run, and will never run differently."""
        run_rightly = self.tick if self._wrong is None else self._wrong
        return max(self._first, min(self.known, run_rightly))

    @property
    def files(self) -> Files:
        """What the game had stored and saved at the confirmed tick."""
        return self._files[self.confirmed]

    @property
    def awaited(self) -> list[int]:
        """The seats that the game can't go on without."""
        return [seat for seat, log in enumerate(self.logs) if self.tick >= log.end + MOST_GUESSED]

    @property
    def can_step(self) -> bool:
        """Whether one more tick may run."""
        return not (self.sim.ended or self.awaited) and self.tick < self.known + 4 * MOST_GUESSED

    def give(self, seat: int, given: Input) -> None:
        """Take a seat's next input."""
        log = self.logs[seat]
        if log.end < self.tick and given != log.guess:
            self._wrong = log.end if self._wrong is None else min(self._wrong, log.end)
        log.append(given)

    def correct(self) -> None:
        """Come back to the present tick by the inputs that are now known."""
        start = self.tick if self._wrong is None else self._wrong
        # A digest is dear, so it is taken once, by a visit to its tick when that is certain.
        if self._next_check <= self.known:
            start = min(start, self._next_check)
        if start < self.tick:
            self._go_back(start)
        self._check()
        while self.tick < self._wanted and not self.sim.ended:
            self.ticks_repeated += 1
            self._run(self.tick + 1 == self._wanted)
        self._wanted = self.tick
        self._forget()

    def step(self, is_last: bool = True) -> None:
        """Run a new tick. `is_last` says that it is the one that this frame shows."""
        self._run(is_last)
        self._wanted = self.tick

    def withdraw_guesses(self) -> None:
        """Stand at the confirmed tick, until the next `correct`."""
        confirmed = self.confirmed
        if confirmed < self.tick:
            self._go_back(confirmed)
        while self.tick < confirmed:
            self._check()
            self._run(False)

    @contextmanager
    def at_confirmed(self) -> Iterator[Recorder]:
        """Visit the confirmed tick, to send its state or write its replay."""
        self.withdraw_guesses()
        try:
            yield self.recorder
        finally:
            self.correct()

    def files_now(self) -> Files:
        """What the game has stored and saved, whether or not that is confirmed."""
        host = self.sim.stage.host
        return Files(host.stored.copy(), host.saves.copy())

    def _go_back(self, tick: int) -> None:
        self.tick = max(taken for taken in self._snapshots if taken <= tick)
        self._snapshots = {at: kept for at, kept in self._snapshots.items() if at <= self.tick}
        self.sim.restore(self._snapshots[self.tick])
        self.recorder.cut(self.tick - self._first)
        self._wrong = None
        self.rollbacks += 1

    def _run(self, is_last: bool) -> None:
        tick, sim = self.tick, self.sim
        complete = min(log.end for log in self.logs)
        is_due = tick == complete or not tick % (
            _SNAPSHOT_EVERY if tick > complete else CHECK_EVERY
        )
        if is_due and tick not in self._snapshots:
            self._snapshots[tick] = sim.snapshot()
        if is_last and self.is_drawn:
            sim.world.cache(Tracker).remember(sim.world)
        self.recorder.step(seated([log[tick] for log in self.logs]))
        self.tick += 1
        self._files[self.tick] = self.files_now()
        self._check()

    def _check(self) -> None:
        if self.tick == self._next_check <= self.known:
            self._next_check += CHECK_EVERY
            self.checks.append(self.recorder.add_check()._replace(position=self.tick))

    def _forget(self) -> None:
        oldest = max(taken for taken in self._snapshots if taken <= self.confirmed)
        for kept in self._snapshots, self._files:
            for tick in [tick for tick in kept if tick < oldest]:
                del kept[tick]
