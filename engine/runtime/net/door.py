"""Plays a game for several on one machine, and goes online for a while when it asks to."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.core.world import World
from engine.features.settings import Settings
from engine.runtime.live.crashes import Crash
from engine.runtime.live.driver import Driver, RecordingDriver, Surface
from engine.runtime.recorder import Recorder

if TYPE_CHECKING:
    from engine.runtime.net.driver import MatchDriver
    from engine.runtime.net.links import Network


class LobbyDoor(RecordingDriver):
    """Until the game calls `open_lobby`, nothing of online play is even imported."""

    def __init__(self, recorder: Recorder, network: Callable[[], "Network"], **options: Any):
        super().__init__(recorder, **options)
        self._network, self._at_home = network, Driver(recorder.sim, bot=self.bot)
        self._online: MatchDriver | None = None

    @property
    def done(self) -> bool:
        return self.stopped if self._online else super().done

    @property
    def settings(self) -> Settings:
        return self._online.settings if self._online else super().settings

    @property
    def alpha(self) -> float:
        return self._online.alpha if self._online else super().alpha

    def advance(self, seconds: float) -> None:
        home = self.recorder.sim
        if self._online:
            self._online.advance(seconds)
            if self._online.done:
                self._online.end()
                self._online = None
        else:
            super().advance(seconds)
            theme, home.stage.host.lobby = home.stage.host.lobby, None
            if theme and not self.bot:
                from engine.runtime.net.driver import MatchDriver

                home.controls.release_all()
                self._online = MatchDriver(home.game, self._network, home.disk, theme=theme)
                self._online.show_choice()
        self.sim = self._online.sim if self._online else home

    def overlay(self, surface: Surface) -> World | None:
        return self._online.overlay(surface) if self._online else None

    def end(self) -> None:
        online, self._online, self.sim = self._online, None, self.recorder.sim
        if online:
            online.end()
        super().end()

    def crashed(self, error: Exception, path: Path | None = None) -> Crash | None:
        return self._online.crashed(error, path) if self._online else super().crashed(error, path)

    def control(self, name: str, strength: float) -> None:
        (self._online or self._at_home).control(name, strength)

    def hold(self, action: str, strength: float) -> None:
        (self._online or self._at_home).hold(action, strength)

    def type(self, text: str) -> None:
        (self._online or self._at_home).type(text)

    def point(self, x: float, y: float) -> None:
        (self._online or self._at_home).point(x, y)

    def scroll(self, clicks: float) -> None:
        (self._online or self._at_home).scroll(clicks)
