"""Playing a game as the command line's options say."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import BadValue
from engine.runtime.driver import Driver
from engine.runtime.files import save_picture
from engine.runtime.game import Game
from engine.runtime.simulation import Simulation
from engine.runtime.storage import Disk

HEADLESS_TICKS = 600


@dataclass(frozen=True, slots=True)
class PlayOptions:
    """The options of `hesper play`."""

    seed: int | None = None
    bot: bool = False
    headless: bool = False
    ticks: int | None = None
    screenshot: Path | None = None
    record: Path | None = None
    dev: bool = False


def play(game: Game, options: PlayOptions) -> None:
    """Play in a window, or headless as fast as possible."""
    if options.bot and game.bot is None:
        raise BadValue(f"{game.title} has no bot. Leave out --bot, or give Game(..., bot=...).")
    sim = start(game, options)
    limit = HEADLESS_TICKS if options.headless and options.ticks is None else options.ticks
    run(Driver(sim, bot=options.bot, limit=limit), options.headless)
    finish(sim, options.headless, options.screenshot)


def start(game: Game, options: PlayOptions) -> Simulation:
    """A new run. Only a person at a window reads and writes the player's files."""
    seed = options.seed
    if seed is None:
        seed = 0 if options.headless else secrets.randbits(31)
    if options.headless or options.bot:
        return Simulation(game, seed)
    disk = Disk(game)
    return Simulation(game, seed, stored=disk.stored.values(), saves=disk.saves, disk=disk)


def run(driver: Driver, headless: bool) -> None:
    """Drive until done."""
    if headless:
        while not driver.done:
            driver.tick()
    else:
        from engine.backend.window import Window

        Window(driver).run()


def finish(sim: Simulation, headless: bool, screenshot: Path | None) -> None:
    """Report on the last tick, then let the game save."""
    try:
        if screenshot:
            save_picture(sim.screenshot(), screenshot)
        if headless:
            report = {"game": sim.game.name, "ticks": sim.ticks, "digest": sim.digest()}
            print(json.dumps(report | sim.status() | report, default=str))
    finally:
        if sim.disk:
            sim.stage.end()
