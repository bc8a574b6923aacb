"""Plays a game in a real window, with quick saves and loads, and prints its resident memory.

python -m benchmarks.soak GAME [MINUTES]

GAME is snake, invaders or dungeon, played by its bot, or `litter`, which makes every kind of
garbage. Without a display, put `xvfb-run -a` first. The player's own saves are left alone.
"""

import argparse
import importlib
import os
import tempfile
import time
from dataclasses import dataclass

import numpy as np

from engine import Game, Image, Position, Sound, Sprite, World
from engine.runtime.live.driver import RecordingDriver
from engine.runtime.resident import resident_meter
from engine.tools.playing.play import PlayOptions, run, start

REPORTS = 12
SLOT = "soak"


@dataclass
class Shouted:
    payload: bytes


def litter(world: World) -> None:
    """Cycles that outlive their frame, large events, and ever new images and long sounds."""
    world.spawn(Position(160, 90), Sprite(Image.solid(1, 1)))

    def make_garbage(world: World) -> None:
        knots, number = world.cache(list), time.monotonic_ns() // 10**6
        knot: list[object] = [np.ones(256 << 10, np.uint8), [[] for _ in range(200)]]
        knot.append(knot)
        knots[:] = [*knots[-9:], knot]
        world.emit(Shouted(b"!" * (50_000 + number % 2)))
        if not world.tick % 6:
            _, sprite = world.single(Sprite)
            sprite.image = Image.solid(500 + number % 499, 500 + number % 487, "teal")
        if not world.tick % 30:
            sound = Sound.synth("sine", 200 + number % 997, seconds=5)
            # As the speakers would, on a machine that has some.
            _ = sound.samples
            world.play(sound)

    world.add_systems(make_garbage)


class Soak(RecordingDriver):
    """Saves and loads in turn, and reports the lowest and highest memory of each stretch."""

    def begin(self, seconds: float, between: float) -> None:
        self.seconds, self.between, self.started = seconds, between, time.monotonic()
        self.resident, self.readings = resident_meter(), []
        self.turns = self.loads = self.reports = 0
        print("seconds   ticks  loads  lowest MB  highest MB")

    def advance(self, seconds: float) -> None:
        super().advance(seconds)
        elapsed, world = time.monotonic() - self.started, self.sim.world
        self.readings.append(self.resident() / 1e6)
        if elapsed > (self.turns + 1) * self.between:
            self.turns += 1
            # The save moves on now and then, so that the game does too.
            if self.turns % 2 or not world.has_save(SLOT):
                world.save(SLOT)
            else:
                world.load(SLOT)
                self.loads += 1
        if elapsed > (self.reports + 1) * self.seconds / REPORTS:
            low, high = min(self.readings), max(self.readings)
            line = f"{elapsed:7.0f} {self.sim.ticks:7} {self.loads:6} {low:10.0f} {high:11.0f}"
            print(line, flush=True)
            self.reports, self.readings = self.reports + 1, []
            self.stopped = self.reports == REPORTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["snake", "invaders", "dungeon", "litter"])
    parser.add_argument("minutes", type=float, nargs="?", default=10)
    parser.add_argument("--between", type=float, default=1, help="seconds from a save to a load")
    options = parser.parse_args()
    if options.game == "litter":
        game = Game("Litter", litter)
    else:
        game = importlib.import_module(f"games.{options.game}").game
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["HESPER_DATA"] = folder
        driver = Soak(start(game, PlayOptions(seed=1)), bot=game.bot is not None)
        driver.begin(60 * options.minutes, options.between)
        run(driver, headless=False)


if __name__ == "__main__":
    main()
