"""Simulation: a running game that is stepped by hand. The window steps one too.

The codec and the renderer are imported where they are used, since most tests need neither.
"""

import builtins
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any, TypeVar

from engine.core import commands
from engine.core.checks import number, numbers, whole_seed
from engine.core.command_queue import Scene
from engine.core.commands import Command, Host, KeptHistory
from engine.core.errors import BadType, BadValue, HesperError
from engine.core.input import FULL_STRENGTH, Input
from engine.core.slots import Ledger
from engine.core.systems import check_callable
from engine.core.ticks import DT, each_tick
from engine.core.world import World
from engine.features.settings import Settings
from engine.runtime import platforms
from engine.runtime.bots import Bots
from engine.runtime.controls import Controls
from engine.runtime.garbage import keep_scratch_memory
from engine.runtime.seats import Seats, comings_and_goings
from engine.runtime.stage import Stage

if TYPE_CHECKING:
    from PIL.Image import Image

    from engine.render.frame import Frame
    from engine.render.painter import Painter
    from engine.runtime.definition import GameDefinition
    from engine.runtime.progress.past import Past
    from engine.runtime.progress.snapshot import Snapshot
    from engine.runtime.saves.disk import Disk
    from engine.runtime.saves.keeper import Keeper
    from engine.runtime.saves.news import News

T = TypeVar("T")


def _check_storable(value: object) -> None:
    from engine.runtime.codec.encoder import Encoder

    Encoder().value(value)


class Simulation:
    """One run of a game. Make one with `Game.simulate`."""

    def __init__(
        self,
        game: "GameDefinition",
        seed: int = 0,
        scene: Scene | None = None,
        *,
        resources: Iterable[object] = (),
        stored: Iterable[object] = (),
        saves: Mapping[str, bytes] | None = None,
        disk: "Disk | None" = None,
        ledger: bool = True,
    ) -> None:
        check_callable(scene or game.scene, "A scene", ("world",))
        seed = whole_seed(seed)
        keep_scratch_memory()
        self.game, self.disk = game, disk
        self.controls = Controls(game.actions)
        if game.players > 1:
            self.controls = Seats(game.actions, game.players, lambda: self.world._has_seats)
        self.observers: list[Callable[[Simulation, Input], None]] = []
        """Each is called after every tick, with the input that the tick had."""
        self.own_settings: Settings | None = None
        """Online: this machine's, which it is drawn by in place of the match's."""
        self._bot: Bots | None = None
        self._keeper: Keeper | None = None
        self._past: Past | None = None
        self._in_recorded_tick = False
        settings = Settings(effect=game.effect.on if game.effect else True)
        host = Host(
            game.size,
            game.actions,
            game.effect.name if game.effect else None,
            {type(value): value for value in (settings, *deepcopy(tuple(stored)))},
            dict(saves or {}),
            check_storable=_check_storable,
            players=game.players,
            smooth=game.smooth is True,
            translations=game.translations,
        )
        self.stage = Stage(game, seed, host, self._keep)
        if not ledger:
            self._kept().keeps_ledger = False
        self.controls.rebind(self.stage.settings.bindings)
        given = deepcopy(tuple(resources))
        self.stage.enter(commands.Enter(scene or game.scene, given, overlay=False))
        self.stage.settle()

    @property
    def world(self) -> World:
        """The top scene's world. A change of scene or a load replaces it, so ask again."""
        return self.stage.stack[-1].world

    @property
    def worlds(self) -> list[World]:
        """The worlds of all scenes on the stack, from the bottom up."""
        return [running.world for running in self.stage.stack]

    @property
    def scene(self) -> Scene:
        """The top scene's function."""
        return self.stage.stack[-1].scene

    @property
    def ticks(self) -> int:
        """How many ticks have run, over all scenes."""
        return self.stage.ticks

    @property
    def ended(self) -> bool:
        """Whether the game has quit. Steps after that do nothing."""
        return self.stage.ended

    def hold(self, action: str, strength: float = 1, *, player: int = 0) -> None:
        """Press an action and keep it down; less than 1 is a stick pushed part of the way."""
        if not 0 <= strength <= 1:
            raise BadValue(f"A strength goes from 0 to 1, but {strength!r} was given.")
        self._seat(player).push(action, round(strength * FULL_STRENGTH))

    def release(self, action: str, *, player: int = 0) -> None:
        """Let go of an action."""
        self._seat(player).push(action, 0)

    def tap(self, action: str, *, player: int = 0) -> None:
        """Press an action and let go. The next tick sees it pressed and held."""
        for steps in (0, FULL_STRENGTH, 0):
            self._seat(player).push(action, steps)

    def type(self, text: str, *, player: int = 0) -> None:
        """Type text, which the next tick sees whole."""
        if not isinstance(text, str):
            raise BadType(f"type takes text, not {text!r}. Put it in quotes.")
        self._seat(player).type(text)

    def point(self, x: float, y: float, *, player: int = 0) -> None:
        """Move the mouse to a game pixel."""
        numbers((x, y), "(x, y)", "The mouse's place")
        self._seat(player).pending.mouse = (int(x // 1), int(y // 1))

    def scroll(self, clicks: float, *, player: int = 0) -> None:
        """Turn the mouse wheel; away from the player is positive."""
        self._seat(player).scroll(clicks)

    def step(self, ticks: int = 1) -> None:
        """Run ticks with the input given so far."""
        for _ in each_tick(ticks):
            self.advance(self.controls.next_input())

    def autoplay(self, ticks: int = 1) -> None:
        """Run ticks with the game's bot at the controls."""
        for _ in each_tick(ticks):
            self.ask_bot()
            self.advance(self.controls.next_input())

    def ask_bot(self) -> None:
        """Hold the actions that the game's bot wants now, and let go of the rest."""
        bots = self._bot = self._bot or Bots(self.game)
        for player in bots.seats:
            bots.steer(self.world, player, self.controls.seat(player))

    def fail_saves(self, reason: str | None = "no space left on device") -> None:
        """Make saving and storing end in `SaveFailed` with that reason; or with None, succeed."""
        self._kept().failure = reason or ""

    def news(self) -> "tuple[News, ...]":
        """What storage has to tell the next tick. Whoever records ticks records this too."""
        if self.disk:
            # News from before a write that is still to be made would undo it.
            self.stage.settle()
        ledger = self.stage.host.stored.get(Ledger)
        return self._kept().news(self.disk) if self.disk or (ledger and ledger.awaited) else ()

    def advance(self, given: Input, news: "tuple[News, ...] | None" = None) -> None:
        """Run one tick on exactly this input, as a replay does. By default the news is fresh."""
        stage = self.stage
        stage.settle()
        if news is None and (self.disk or Ledger in stage.host.stored):
            news = self.news()
        if news and not stage.ended:
            self._kept().receive(news)
            stage.settle()
        if given.presence == "sharing":
            self._keep_only_state()
        if given.others and not stage.ended:
            stage.announce(comings_and_goings(given))
        if not stage.ended:
            seen = given if given.actions else given.with_actions(self.game.actions)
            if self._past or KeptHistory in stage.stack[-1].world._resources:
                self._tick_with_history(seen)
            else:
                stage.tick(seen)
            for observer in self.observers:
                observer(self, given)

    def events(self, kind: builtins.type[T]) -> list[T]:
        """The events of that type among the last 10,000 of all scenes, oldest first."""
        return self.world.events(kind)

    def status(self) -> dict[str, Any]:
        """The game's own summary, which has `score` at least."""
        return self._status_of(self.worlds)

    def _status_of(self, worlds: Iterable[World]) -> dict[str, Any]:
        status: dict[str, Any] = {"score": 0}
        for world in worlds if self.game.status else ():
            status |= self.game.status(world) or {}  # type: ignore[misc]
        return status

    def digest(self) -> str:
        """A hash of all state. The same seed and inputs give the same one in any process."""
        from engine.runtime.state.parts import digest

        self.stage.settle()
        return digest(self.stage)

    def snapshot(self) -> "Snapshot":
        """All state, and the input that no tick has seen yet."""
        from engine.runtime.progress.snapshot import take_snapshot

        snapshot = take_snapshot(self.stage, self.controls.pending.unshared())
        snapshot._past = self._past
        return snapshot

    def restore(self, snapshot: "Snapshot") -> None:
        """Go back, or forward, to a snapshot of this game. If that fails, nothing changes.

        If this simulation took it, the worlds and their components stay the same objects.
        """
        from engine.runtime.progress.snapshot import restore_snapshot

        pending = restore_snapshot(self.stage, snapshot)
        self._past = snapshot._past
        self.controls.rebind(self.stage.settings.bindings)
        self.controls.pending, self._bot = pending.unshared(), None

    def draw(self, alpha: float = 1) -> None:
        """Draw a frame offscreen, `alpha` of the way from the last drawn tick to the latest."""
        platform = platforms.current()
        renderer = platform.offscreen()
        renderer.draw(self.frame(renderer.painter, alpha))
        platform.finish_drawing()

    def screenshot(
        self, alpha: float = 1, *, scale: float | None = None, player: int | None = None
    ) -> "Image":
        """The picture, at the game's size; or `scale` times that, through the game's effect.

        With `player`, it is what that seat's machine would show online.
        """
        if player is not None:
            self._seat(player)
            host = self.stage.host
            before, host.local_player = host.local_player, player
            try:
                return self.screenshot(alpha, scale=scale)
            finally:
                host.local_player = before
        if scale is not None and not 0 < number(scale, "A screenshot's scale") < 1e6:
            raise BadValue(f"A screenshot's scale must be above 0 and finite, not {scale!r}.")
        for world in self.worlds:
            # The caller may have moved something since the tick.
            world._epoch += 1
        renderer = platforms.current().offscreen()
        w, h = self.game.size
        frame = self.frame(renderer.painter, alpha, (w * (scale or 1), h * (scale or 1)))
        renderer.draw(frame)
        picture: Image = renderer.screenshot(frame, scale)
        return picture

    def frame(
        self, painter: "Painter", alpha: float = 1, window: tuple[float, float] | None = None
    ) -> "Frame":
        """The picture as arrays, for a window of the game's size or of that many real pixels."""
        stage, game, top = self.stage, self.game, self.world
        worlds = [
            (world, alpha if world is top and world is stage.ticked else 1)
            for world in stage.leaving or self.worlds
        ]
        if self._keeper and (notice := self._keeper.notice) and stage.ticks in notice.ticks:
            worlds.append((notice.world, 1))
        darkness = 1 - abs(2 * stage.fade_left / stage.fade - 1) if stage.fade_left else 0
        # The player's setting stands for the first effect's `on`, and switches the whole chain.
        chain = game.effects if (self.own_settings or stage.settings).effect else ()
        effects = [effect for effect in chain if effect.on or effect is game.effect]
        painter.fit(window or game.size, game.size, game.smooth, game.expand)
        frame = painter.frame(worlds, game.size, game.background, darkness, effects)
        frame.seconds = stage.ticks * DT
        return frame

    def _seat(self, player: int) -> Controls:
        if player not in range(self.game.players):
            raise BadValue(
                f"{self.game.title} has players={self.game.players}, so there is no player "
                f"{player!r}. They are counted from 0."
            )
        return self.controls.seat(player)

    def _kept(self) -> "Keeper":
        if self._keeper is None:
            from engine.runtime.saves.keeper import Keeper

            self._keeper = Keeper(self.stage)
        return self._keeper

    def _keep_only_state(self) -> None:
        """An online guest may start here from a file, so all drop what only snapshots hold."""
        from engine.runtime.state.history import drop_hidden

        self._past = None
        for running in self.stage.stack:
            drop_hidden(running.world)

    def _tick_with_history(self, given: Input) -> None:
        from engine.runtime.progress.past import recorded

        stage, kept = self.stage, self.world._resources.get(KeptHistory)
        if kept and not stage.fade_left:
            self._past = recorded(self._past, stage, given, kept)
            self._in_recorded_tick = True
        try:
            stage.tick(given)
        finally:
            self._in_recorded_tick = False
        if self._past and not self._past.is_of(stage):
            self._past = None

    def _rewind(self, command: commands.Rewind) -> None:
        from engine.runtime.progress.past import rewound, steps_of_this_tick

        stage = self.stage
        if self._past and self._past.is_of(stage) and not stage.ended:
            count = command.steps + self._in_recorded_tick * steps_of_this_tick(self._past)
            self._in_recorded_tick = False
            self._past = rewound(self._past, stage, count)
            if command.event is not None:
                self.world.run(lambda world: world.emit(command.event))
        elif not any(world.has_resource(KeptHistory) for world in self.worlds):
            raise HesperError("There is nothing to rewind. Call world.keep_history in the scene.")

    def _keep(self, command: Command) -> None:
        if isinstance(command, commands.Rewind):
            self._rewind(command)
            return
        if isinstance(command, commands.Load):
            self._past = None
        if isinstance(command, commands.Quit):
            if self.disk:
                self.disk.flush()
            return
        if isinstance(command, commands.Store):
            self.controls.rebind(self.stage.settings.bindings)
        self._kept().keep(command, self.disk)
