"""The recent past of a game that keeps history, to which `world.rewind` goes back.

It is each step's input, and a snapshot now and then. A step between two snapshots is reached by
playing on from the one before it, so how many of them fit in memory changes no result.
"""

from itertools import takewhile
from operator import is_
from typing import NamedTuple

from engine.core.commands import KeptHistory
from engine.core.input import Input
from engine.runtime.controls import Pending
from engine.runtime.progress.snapshot import Snapshot, restore_snapshot, take_snapshot
from engine.runtime.stage import Stage

_BYTES_A_STEP = 200


class Step(NamedTuple):
    """A step's input, and perhaps the game as it was just before."""

    given: Input
    tick: int
    """The scene's, before the step."""
    before: Snapshot | None
    nbytes: int
    is_needed: bool
    """Whether something other than the step before has led here, so that it can't be played to."""


class Past(NamedTuple):
    """One scene's history. It never changes, so a snapshot of the game can hold it."""

    scene: tuple[int, int]
    """Its depth in the stack and its seed, which no other scene has."""
    steps: tuple[Step, ...] = ()
    reach: int = 0
    """How many steps can be undone. Those before them are kept for their snapshot."""
    nbytes: int = 0
    due: int = 0
    """The steps until the next snapshot."""
    counts: tuple[int, int] = (-1, -1)
    """The game's ticks and scenes at the next step, if nothing comes between."""
    stored: tuple[object, ...] = ()

    def is_of(self, stage: Stage) -> bool:
        """Whether its scene is still on the stack."""
        depth, seed = self.scene
        return depth < len(stage.stack) and stage.stack[depth].seed == seed


def recorded(past: Past | None, stage: Stage, given: Input, kept: KeptHistory) -> Past:
    """The past, with the step that the top scene is about to take."""
    scene, host = (len(stage.stack) - 1, stage.stack[-1].seed), stage.host
    past = past if past and past.scene == scene else Past(scene)
    stored = *host.stored.values(), *host.saves.values()
    is_needed = (
        past.counts != (stage.ticks, stage.entered)
        or len(stored) != len(past.stored)
        or not all(map(is_, stored, past.stored))
        or any(seat.presence in ("leaving", "joining") for seat in (given, *given.others))
    )
    before, size, due = None, _BYTES_A_STEP, past.due - 1
    if is_needed or due <= 0:
        before = take_snapshot(stage, Pending())
        size += before.nbytes
        due = -(-size * kept.steps // kept.nbytes)
    steps = [*past.steps, Step(given, stage.stack[-1].world.tick, before, size, is_needed)]
    reach, nbytes = min(past.reach + 1, kept.steps + 1), past.nbytes + size
    nbytes -= _drop_before(steps, len(steps) - reach)
    if nbytes > kept.nbytes:
        nbytes = _thinned(steps, nbytes, kept.nbytes)
    counts = stage.ticks + 1, stage.entered
    return Past(scene, tuple(steps), min(reach, len(steps)), nbytes, due, counts, stored)


def _latest_snapshot(steps: "list[Step] | tuple[Step, ...]", index: int) -> int:
    return next(at for at in range(index, -1, -1) if steps[at].before)


def _drop_before(steps: list[Step], index: int) -> int:
    """Drop what isn't needed to reach that step, and give the bytes that it held."""
    first = _latest_snapshot(steps, max(index, 0))
    freed = sum(step.nbytes for step in steps[:first])
    del steps[:first]
    return freed


def _thinned(steps: list[Step], nbytes: int, most: int) -> int:
    """Drop the snapshots that are closest to their neighbours; failing that, the oldest steps."""
    while nbytes > most:
        held = [at for at, step in enumerate(steps) if step.before]
        around = zip(held, held[1:], [*held[2:], len(steps)], strict=False)
        spare = [(after - before, at) for before, at, after in around if not steps[at].is_needed]
        if spare:
            _, at = min(spare)
            nbytes -= steps[at].nbytes - _BYTES_A_STEP
            steps[at] = steps[at]._replace(before=None, nbytes=_BYTES_A_STEP)
        elif len(held) > 1:
            nbytes -= _drop_before(steps, held[1])
        else:
            break
    return nbytes


def steps_of_this_tick(past: Past) -> int:
    """The latest step, and those in which the scene stood still just before it.

    Unless all are undone, a rewind that lands in a hit-stop or slow motion never gets past it.
    """
    return len([*takewhile(lambda step: step.tick == past.steps[-1].tick, reversed(past.steps))])


def rewound(past: Past, stage: Stage, count: int) -> Past:
    """Undo so many steps, or all that there are, and give what is left of the past.

    The player's time, keys, stored values and saves stay as they are.
    """
    count, host = min(count, past.reach), stage.host
    if not count:
        return past._replace(counts=(-1, -1))
    target, given = len(past.steps) - count, stage.stack[-1].world.input
    first = _latest_snapshot(past.steps, target)
    snapshot = past.steps[first].before
    assert snapshot
    now = stage.ticks, stage.entered, host.stored, host.saves, host.restored_to, host.after_system
    recent, unread = [*host.recent], {*host.unread}
    # What the undone tick played is dropped with it.
    sounds = [sound for sound in host.sounds if sound.tick < stage.ticks]
    try:
        host.after_system = None
        restore_snapshot(stage, snapshot)
        world = stage.stack[-1].world
        for step in past.steps[first:target]:
            world.input = step.given
            world.step()
            world._commands.clear()
        world.input = given
    finally:
        stage.ticks, stage.entered, host.stored, host.saves, *rest = now
        host.restored_to, host.after_system = rest  # type: ignore[assignment]
        stage.fade = stage.fade_left = 0
        stage.leaving, host.unread = [], unread
        host.recent.clear()
        host.recent.extend(recent)
        host.sounds.clear()
        host.sounds.extend(sounds)
    steps = past.steps[:target]
    return Past(past.scene, steps, past.reach - count, sum(step.nbytes for step in steps))
