"""Playing a game as the command line's options say."""

import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.errors import BadValue
from engine.runtime.codec.files import check_writable, save_picture
from engine.runtime.definition import GameDefinition
from engine.runtime.game import Game
from engine.runtime.live.driver import Driver, RecordingDriver
from engine.runtime.recorder import Recorder
from engine.runtime.saves.disk import Disk
from engine.runtime.simulation import Simulation
from engine.tools.loading.guard import check_not_loading
from engine.tools.playing.report import headless_line
from engine.tools.playing.signals import ending_between_ticks

if TYPE_CHECKING:
    from engine.runtime.net.driver import MatchDriver
    from engine.runtime.net.links import Network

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
    host: str | None = None
    """Where to host a match. Empty means the default place."""
    join: str | None = None


def play(game: Game, options: PlayOptions) -> None:
    """Play in a window, or headless as fast as possible.

    If the game's code raises, this says why, leaves a replay and exits.
    """
    check_not_loading(game)
    if options.bot and game.bot is None:
        raise BadValue(f"{game.title} has no bot. Leave out --bot, or give Game(..., bot=...).")
    if options.dev and options.headless:
        raise BadValue("--dev needs a window. Leave out --headless.")
    if options.dev and getattr(sys, "frozen", False):
        raise BadValue("--dev needs the game's source, which a built game lacks. Leave it out.")
    if options.record:
        check_writable(options.record)
    if options.host is not None or options.join is not None:
        _play_online(game, options)
        return
    with _driver(game, options) as driver, ending_between_ticks(driver):
        driver.record = options.record
        _run_recorded(driver, lambda: run(driver, options.headless))
        try:
            report(driver.sim, options.headless, options.screenshot)
        finally:
            driver.end()


def start(game: GameDefinition, options: PlayOptions) -> Recorder:
    """A new run. Only a person at a window reads and writes the player's files."""
    disk = None if options.headless or options.bot else Disk(game)
    return Recorder(game, _seed(options), disk=disk, digests=options.record is not None)


def run(driver: Driver, headless: bool) -> None:
    """Drive until done."""
    if headless:
        while not driver.done:
            driver.tick()
    else:
        _show(driver)


def report(sim: Simulation, headless: bool, screenshot: Path | None) -> None:
    """Give the last tick's picture, and its line of JSON, where they were asked for."""
    if screenshot:
        save_picture(sim.screenshot(), screenshot)
    if headless:
        print(headless_line(sim), flush=True)


@contextmanager
def _driver(game: Game, options: PlayOptions) -> Iterator[RecordingDriver]:
    limit = _limit(options)
    if game.players > 1 and not (options.dev or options.headless):
        from engine.runtime.net.door import LobbyDoor

        yield LobbyDoor(start(game, options), _network, bot=options.bot, limit=limit)
        return
    if not options.dev:
        yield RecordingDriver(start(game, options), bot=options.bot, limit=limit)
        return
    from engine.tools.dev.driver import DevDriver

    driver = DevDriver(game, lambda game: start(game, options), bot=options.bot, limit=limit)
    try:
        yield driver
    finally:
        driver.close()


def _network() -> "Network":
    from engine.tools.playing.online import network

    return network()


def _play_online(game: Game, options: PlayOptions) -> None:
    from engine.runtime.net.driver import MatchDriver
    from engine.tools.playing.online import announce, run_in_real_time

    if options.host is not None and options.join is not None:
        raise BadValue("One machine hosts, and the others join. Leave out --host or --join.")
    if options.dev:
        raise BadValue("--dev would put the players out of step. Leave it out to play online.")
    disk = None if options.headless or options.bot else Disk(game)
    driver = MatchDriver(game, _network, disk, bot=options.bot, limit=_limit(options))
    driver.record, driver.is_drawn, driver.on_link = options.record, not options.headless, announce
    if options.join is None:
        driver.host(options.host or "", _seed(options))
    else:
        driver.join(options.join)
    with ending_between_ticks(driver):
        _run_recorded(driver, lambda: (run_in_real_time if options.headless else _show)(driver))
        try:
            driver.save_replay()
            if driver.is_playing:
                report(driver.sim, options.headless, options.screenshot)
        finally:
            driver.end()
    if driver.failure:
        sys.exit(driver.failure)


def _seed(options: PlayOptions) -> int:
    if options.seed is not None:
        return options.seed
    return 0 if options.headless else secrets.randbits(31)


def _limit(options: PlayOptions) -> int | None:
    return HEADLESS_TICKS if options.headless and options.ticks is None else options.ticks


def _show(driver: Driver) -> None:
    from engine.backend.desktop.window import Window

    Window(driver).run()


def _run_recorded(driver: "RecordingDriver | MatchDriver", run: Callable[[], None]) -> None:
    try:
        run()
    except Exception as error:
        if not (crash := driver.crashed(error)):
            raise
        from engine.tools.crashes import report_crash

        sys.exit(report_crash(crash))
    except BaseException:
        driver.save_replay()
        raise
