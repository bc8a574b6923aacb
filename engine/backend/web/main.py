"""Plays a game in a page. `page/main.js` calls a `PageRun` for each frame, and as the tab goes."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.backend.gl import api
from engine.backend.gl.overlay import OverlayRenderer
from engine.backend.gl.renderer import Renderer
from engine.backend.web import touch
from engine.backend.web.devices import PageDevices, claimed_keys
from engine.backend.web.speakers import WebSpeakers
from engine.backend.web.storage import BrowserStorage
from engine.backend.web.webgl import WebGL
from engine.core.errors import HesperError
from engine.features.ui.layout import Gui
from engine.render.letterbox import Size
from engine.runtime.game import Game
from engine.runtime.live.crashes import traceback_text
from engine.runtime.live.driver import Driver, RecordingDriver
from engine.runtime.live.loop import FrameLoop
from engine.runtime.live.rehearsal import rehearse_ending
from engine.runtime.recorder import Recorder, summary
from engine.runtime.saves.disk import Disk
from engine.runtime.saves.folder import distinct_name
from engine.runtime.simulation import Simulation

if TYPE_CHECKING:
    from engine.runtime.net.links import Network

_REPLAY = Path("/tmp/crash.replay")


def start(
    game: Game,
    page: Any,
    seed: int,
    *,
    bot: bool = False,
    limit: int | None = None,
    at_limit: Callable[[Simulation], None] = lambda sim: None,
    host: str | None = None,
    join: str | None = None,
) -> "PageRun":
    """Start a game in the page. A run with a bot or a limit on ticks leaves storage alone."""
    storage = BrowserStorage(page.store, distinct_name(game))
    disk = None if bot or limit is not None else Disk(game, storage)
    driver: Driver
    if host is not None or join is not None:
        from engine.runtime.net.driver import MatchDriver

        driver = match = MatchDriver(game, lambda: _network(page), disk, bot=bot, limit=limit)
        match.on_link = print
        if join is None:
            match.host(host or "", seed)
        else:
            match.join(join)
    elif game.players > 1 and disk:
        from engine.runtime.net.door import LobbyDoor

        driver = LobbyDoor(Recorder(game, seed, disk=disk, digests=False), lambda: _network(page))
    else:
        driver = _PageDriver(Recorder(game, seed, disk=disk, digests=False), bot=bot, limit=limit)
    return PageRun(driver, page, storage, at_limit)


def _network(page: Any) -> "Network":
    from engine.backend.web.network import PageNetwork

    return PageNetwork(page)


def show_error(page: Any, heading: str, error: BaseException, replay: str = "") -> None:
    """Tell the player of an error, with a link to the replay if it is given a name."""
    details = traceback_text(error)
    print(details, file=sys.stderr)
    text = str(error) if isinstance(error, HesperError) else summary(error)
    page.crashed(heading, text, details, replay, _REPLAY.read_bytes() if replay else None)


class _PageDriver(RecordingDriver):
    @property
    def alpha(self) -> float:
        # The last picture stays in the page, so it is the last tick's own.
        return 1 if self.done else self.clock.alpha


class PageRun:
    """One run of a game. It is its frame loop's `Screen`."""

    def __init__(
        self,
        driver: Driver,
        page: Any,
        storage: BrowserStorage,
        at_limit: Callable[[Simulation], None],
    ) -> None:
        self.driver, self._page, self._storage, self._at_limit = driver, page, storage, at_limit
        self.size: Size = (1, 1)
        self.visible = True
        self._gl, self._devices = WebGL(page.gl), PageDevices()
        api.use(self._gl)
        self._loop = FrameLoop(
            driver,
            screen=self,
            renderer=Renderer(),
            new_overlay=OverlayRenderer,
            audio=WebSpeakers(page.speakers),
            devices=self._devices,
        )
        self._touches = touch.Touches(driver, self._devices.sink)
        self._field: object = None
        self._selected = ""
        self._bindings: object = None
        self._running, self._rehearsed = True, False
        page.touch.show(json.dumps(touch.layout(driver.sim.game)))

    def frame(self, now: float, width: int, height: int, events: str) -> bool:
        """Take the events since the last frame, as JSON, and play one. Returns whether to go on."""
        self.size = width, height
        for event in json.loads(events) if events else ():
            self._take(event)
        if self._loop.frame(now):
            self._follow_game()
        elif self._running:
            self._finish()
        return self._running

    def hide(self) -> None:
        """The tab is hidden, and may be killed without a word: store what closing it would."""
        if self._running and not self._rehearsed:
            try:
                with self._storage.provisionally():
                    self._rehearsed = rehearse_ending(self.driver.sim)
            except Exception as error:
                self._loop.error = error

    def show(self) -> None:
        """The tab is back, so the game didn't end after all."""
        if self._running:
            self._storage.take_back()
            self._rehearsed = False

    def leave(self) -> None:
        """The page is being left. It may come back from the browser's cache."""
        self.hide()
        if self._running and not self._rehearsed:
            self._finish()

    def status(self) -> str:
        """The tick, the top scene's name and the game's own summary, as JSON."""
        sim = self.driver.sim
        return json.dumps(
            sim.status() | {"ticks": sim.ticks, "scene": sim.world.scene}, default=str
        )

    def set_fullscreen(self, fullscreen: bool) -> None:
        self._page.setFullscreen(fullscreen)

    def begin_drawing(self) -> None:
        pass

    def end_drawing(self) -> None:
        self._gl.flush()

    def _take(self, event: list[Any]) -> None:
        match event:
            case ["restored"]:
                self._loop.replace_renderer(Renderer())
            case ["fullscreen", full] if full != self.driver.settings.fullscreen:
                # The browser has its own ways out. The setting follows, by recorded input.
                self._devices.sink.control("f11", 1)
                self._devices.sink.control("f11", 0)
            case _:
                self._devices.take(event)
                self._touches.take(event)

    def _follow_game(self) -> None:
        """Tell the page when the game starts or stops taking text, or is bound to other keys."""
        driver, field = self.driver, self._touches.text_field()
        if (wanted := field and (id(field), field.title, field.limit)) != self._field:
            self._field = wanted
            self._page.textBox.show(field and json.dumps([field.title, field.text, field.limit]))
        if (selected := field.selected if field else "") != self._selected:
            self._selected = selected
            self._page.textBox.select(selected)
        # Tab leaves the page, unless it has a focus to move.
        gui, bindings = driver.sim.world._resources.get(Gui), driver.settings.bindings
        tabbing = ["tab"] if gui and (gui.focus or gui.editing) else []
        if (bindings, tabbing) != self._bindings:
            self._bindings = dict(bindings), tabbing
            bound = [*(driver.sim.game.actions | bindings).values(), tabbing]
            self._page.claimKeys(json.dumps(claimed_keys([c for names in bound for c in names])))

    def _finish(self) -> None:
        driver, error, self._running = self.driver, self._loop.error, False
        self._loop.close()
        if error is None or isinstance(error, SystemExit):
            try:
                if failure := getattr(driver, "failure", ""):
                    driver.end()
                    self._page.crashed("The match is over.", failure, "", "", None)
                    return
                if driver.limit is not None:
                    self._at_limit(driver.sim)
                driver.end()
                self._page.ended(driver.limit is None)
                return
            except Exception as late:
                error = late
        game = driver.sim.game
        if isinstance(error, Exception) and (crash := driver.crashed(error, _REPLAY)):
            show_error(self._page, crash.message, error, f"{game.name}.replay" * bool(crash.replay))
        else:
            show_error(self._page, f"{game.title} crashed.", error)
