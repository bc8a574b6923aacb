"""Shows the lobby's screens and then the match, in a window or a page."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.core.command_queue import Scene
from engine.core.errors import BadValue, HesperError
from engine.core.message import tr
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.drawing.shapes import draw_rect
from engine.features.drawing.text import Text
from engine.features.language import translated
from engine.features.motion.position import Position
from engine.features.settings import HOTKEYS, Settings
from engine.features.ui.theme import Theme
from engine.runtime.controls import Controls
from engine.runtime.definition import GameDefinition
from engine.runtime.live.crashes import Crash, record_crash
from engine.runtime.live.driver import Driver, Surface
from engine.runtime.net import screens
from engine.runtime.net.hosting import HostSession
from engine.runtime.net.joining import GuestSession
from engine.runtime.net.keeping import OwnFiles
from engine.runtime.net.links import Network, is_relay
from engine.runtime.net.screens import Lobby
from engine.runtime.net.session import Session
from engine.runtime.saves.disk import Disk

ANY_NETWORK = "0.0.0.0:0"
"""Where a desktop listens if the player names no place and the game no relay."""


class MatchDriver(Driver):
    """Begin with `host`, `join` or `show_choice`. `disk` is where the player's files are."""

    def __init__(
        self,
        game: GameDefinition,
        network: Callable[[], Network],
        disk: Disk | None,
        *,
        theme: Theme | None = None,
        bot: bool = False,
        limit: int | None = None,
    ) -> None:
        if game.players < 2:
            raise BadValue(f"{game.title} is for one player. Give it Game(..., players=2).")
        self.session: Session | None = None
        self.record: Path | None = None
        """Where the match's replay is written."""
        self.failure = ""
        self.is_drawn = True
        self.on_link: Callable[[str], None] = lambda link: None
        self._game, self._network = game, network
        self._files = OwnFiles(game, disk and Disk(game, disk.storage))
        self._blank = Lobby(game.title, theme or Theme())
        self._lobby: Lobby | None = None
        self._has_choice = False
        self._banner = World()
        super().__init__(self._show(screens.waiting), bot=bot, limit=limit)

    @property
    def done(self) -> bool:
        return self.stopped

    @property
    def is_playing(self) -> bool:
        """Whether `sim` is the match, and not a screen of the lobby."""
        return self._lobby is None

    @property
    def settings(self) -> Settings:
        return self._files.settings

    @property
    def alpha(self) -> float:
        session = self.session
        if session is None or self._lobby:
            return self.clock.alpha
        return 1 if session.is_held else session.clock.alpha

    def show_choice(self) -> None:
        """Ask whether to host or to join, now and after each match."""
        self._has_choice = True
        try:
            can_host = self._network().can_listen or bool(self._game.relay)
        except HesperError as error:
            self._has_choice = False
            self._show(screens.message, words=str(error))
        else:
            self._show(screens.choice, can_host=can_host)

    def host(self, address: str = "", seed: int | None = None) -> None:
        """Open a room: at `ADDRESS:PORT`, on a relay, or by default as the game says."""
        network, address = self._network(), address or self._game.relay or ANY_NETWORK
        if not (network.can_listen or is_relay(address)):
            raise BadValue("A page can host only on a relay. Give its wss:// address.")
        seed = secrets.randbits(31) if seed is None else seed
        self._begin(HostSession(self._game, network, address, seed, **self._options()))

    def join(self, link: str) -> None:
        """Ask for a seat in a room."""
        self._begin(GuestSession(self._game, self._network(), link, **self._options()))

    def advance(self, seconds: float) -> None:
        if session := self.session:
            session.update(seconds)
            self._follow(session)
        if lobby := self._lobby:
            self.run_ticks(self.clock.ticks_for(seconds))
            answer, lobby.answer = lobby.answer, ""
            try:
                self._answer(answer, lobby.typed)
            except HesperError as error:
                self._show(screens.message, words=str(error))

    def tick(self) -> None:
        self.step()

    def overlay(self, surface: Surface) -> World | None:
        if self._lobby or not (words := self.session and self.session.hold_up):
            return None
        world, (x, y) = self._banner, surface.game.center
        world.tick += 1
        for entity, _ in world.query(Text):
            world.despawn(entity)
        text = Text(translated(self.sim.world, words), self._blank.theme.accent)
        world.spawn(text, Position(x, y))
        draw_rect(world, Rect.around((x, y), text.size[0] + 16, 22), (12, 12, 24, 225), layer=-1)
        return world

    def save_replay(self) -> None:
        """Leave the match, and write its replay if one was asked for and it hasn't been written."""
        if session := self.session:
            session.close()
            path, self.record = self.record, None
            if path and session.timeline:
                session.timeline.recorder.save(path)

    def end(self) -> None:
        self.stopped = True
        self._leave()

    def crashed(self, error: Exception, path: Path | None = None) -> Crash | None:
        if not (session := self.session):
            return None
        session.hang_up()
        timeline = session.timeline
        return record_crash(timeline.recorder, error, path or self.record) if timeline else None

    def control(self, name: str, strength: float) -> None:
        if name in HOTKEYS:
            if strength:
                change = {HOTKEYS[name]: not getattr(self.settings, HOTKEYS[name])}
                self._files.change_settings(**change)
        elif controls := self._controls():
            controls.control(name, strength)

    def hold(self, action: str, strength: float) -> None:
        if (controls := self._controls()) and action in self.sim.game.actions:
            controls.hold(action, strength)

    def type(self, text: str) -> None:
        if controls := self._controls():
            controls.type(text)

    def point(self, x: float, y: float) -> None:
        if controls := self._controls():
            controls.pending.mouse = int(x // 1), int(y // 1)

    def scroll(self, clicks: float) -> None:
        if controls := self._controls():
            controls.scroll(clicks)

    def _controls(self) -> Controls | None:
        if self._lobby or not self.session:
            return self.sim.controls
        return None if self.bot else self.session.controls

    def _options(self) -> dict[str, Any]:
        self._files = self._files.reopened()
        return {"files": self._files, "bot": self.bot, "limit": self.limit}

    def _begin(self, session: Session) -> None:
        self.session, session.is_drawn, self.failure = session, self.is_drawn, ""
        self._show(screens.waiting, words=tr("Connecting..."))

    def _follow(self, session: Session) -> None:
        link, lobby = getattr(session, "link", ""), self._lobby
        if lobby and link != lobby.link:
            self.on_link(link)
        if timeline := session.timeline:
            self.sim, self._lobby = timeline.sim, None
            self.sim.own_settings = self.settings
        elif lobby and (link or session.seat):
            if not lobby.taken:
                words = tr("Waiting for the host") if session.seat else tr("Waiting for players")
                seats = {"link": link, "seat": session.seat, "taken": tuple(session.taken)}
                self._show(screens.waiting, words=words, **seats)
            lobby.taken = tuple(session.taken)
        if session.is_over:
            self.failure = session.failure
            if (
                self.limit is not None
                or not (self.failure or self._has_choice)
                or not self.is_drawn
            ):
                self.stopped = True
            elif self.failure:
                self._leave()
                self._show(screens.message, words=self.failure)
            else:
                self._leave()
                self.show_choice()

    def _answer(self, answer: str, typed: str) -> None:
        session = self.session
        if answer == screens.HOST:
            self.host()
        elif answer == screens.JOIN:
            self._show(screens.address)
        elif answer == screens.ENTER and session is None:
            self.join(typed)
        elif answer == screens.ENTER and isinstance(session, HostSession):
            if sum(session.taken) > 1:
                session.start()
        elif answer == screens.BACK:
            self._leave()
            if self._has_choice and self.sim.scene is not screens.choice:
                self.show_choice()
            else:
                self.stopped = True

    def _leave(self) -> None:
        try:
            self.save_replay()
        finally:
            session, self.session = self.session, None
            if session:
                session.end_game()
            self._files.flush()

    def _show(self, scene: Scene, **shown: Any) -> Any:
        self.sim = screens.show(self._game, scene, replace(self._blank, **shown), self.settings)
        self._lobby = self.sim.world.resource(Lobby)
        return self.sim
