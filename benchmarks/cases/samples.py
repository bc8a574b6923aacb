"""The sample games, played from their titles by their bots, without a window."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from shutil import unpack_archive
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.work import Work

RELEASE = "40caefd"


def _game(name):
    return import_module(f"games.{name}").game


def _still_playing(sim):
    if sim.ended:
        raise RuntimeError(f"The bot quit {sim.game.title}, so there is nothing left to time.")


def bot_hesper(n, name):
    """A frame is one second of the game, which starts again after n of them."""
    sim = _game(name).simulate(seed=1)

    def frame():
        sim.autoplay(60)
        _still_playing(sim)

    return Work(frame, list, lasts=n)


def restore_hesper(n, name):
    """After n ticks of play, a frame takes a snapshot, goes back one tick, and runs it again."""
    sim = _game(name).simulate(seed=1)
    sim.autoplay(n)
    before = sim.snapshot()

    def play_on():
        nonlocal before
        sim.ask_bot()
        before = sim.snapshot()
        sim.step()
        _still_playing(sim)

    def frame():
        sim.snapshot()
        sim.restore(before)
        sim.step()

    return Work(frame, list, tidy=play_on, lasts=600)


def save_hesper(n, name):
    """After n ticks of play, a frame is a tick that saves. A second passes between frames."""
    sim = _game(name).simulate(seed=1)
    sim.autoplay(n)
    saves = sim.stage.host.saves

    def play_on():
        sim.autoplay(60)
        _still_playing(sim)

    def frame():
        before = saves.get("timed")
        sim.world.save("timed")
        sim.step()
        if saves.get("timed") is before:
            raise RuntimeError(f"{name} didn't save within the tick that was timed.")

    return Work(frame, list, tidy=play_on, lasts=60)


def _use_release():
    """Import the engine and games of release 0.1.0, from the repository's history."""
    if "engine" not in sys.modules:
        archive = Path(sys.prefix, RELEASE, "release.tar")
        archive.parent.mkdir(exist_ok=True)
        subprocess.run(["git", "archive", "-o", archive, RELEASE, "engine", "games"], check=True)
        unpack_archive(archive, archive.parent)
        sys.path.insert(0, str(archive.parent))


def bot_release(n, name):
    _use_release()
    return bot_hesper(n, name)


def restore_release(n, name):
    _use_release()
    return restore_hesper(n, name)


def rewind_hesper(n, name):
    """A frame is n ticks of two games in step, of which one keeps what `--dev` needs to rewind."""
    from engine.runtime.live.rewind import Rewinder
    from engine.runtime.recorder import Recorder

    plain, recorder = _game(name).simulate(seed=1), Recorder(_game(name), seed=1, digests=False)
    rewinder, added = Rewinder(recorder), []

    def keep(given):
        recorder.step(given)
        rewinder.note()

    def frame():
        for _ in range(n):
            plain.ask_bot()
            given, spent = plain.controls.next_input(), {}
            # The second finds the caches warm, so they take turns to go first.
            for tick in (plain.advance, keep)[:: 1 if len(added) % 2 else -1]:
                start = perf_counter()
                tick(given)
                spent[tick] = perf_counter() - start
            added.append((spent[keep] - spent[plain.advance]) * 1000)
        _still_playing(plain)

    def figures():
        if not rewinder.reach or plain.digest() != recorder.sim.digest():
            raise RuntimeError(f"{name} can't be rewound, or its two games differ.")
        return {"added": fmean(added)}

    return Work(frame, list, figures=figures)


def replay_hesper(n, name):
    """A frame records n seconds. The file is projected to an hour from its last third's growth."""
    from engine.runtime.recorder import Recorder

    recorder, sizes = Recorder(_game(name), seed=1), []

    def frame():
        for _ in range(n * 60):
            recorder.sim.ask_bot()
            recorder.step()
        _still_playing(recorder.sim)

    def weigh():
        with TemporaryDirectory() as folder:
            recorder.save(path := Path(folder, "run.replay"))
            sizes.append((recorder.sim.ticks / 60, path.stat().st_size))

    def figures():
        weigh()
        (then, before), (now, size) = sizes[len(sizes) * 2 // 3 - 1], sizes[-1]
        return {"file": size + (size - before) / (now - then) * (3600 - now)}

    return Work(frame, list, tidy=weigh, figures=figures)
