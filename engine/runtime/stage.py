"""The scene stack: ticks the top world and carries out what worlds ask for."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import TYPE_CHECKING, Any
from weakref import ref

from engine.core import commands
from engine.core.command_queue import Answers, Scene
from engine.core.commands import Command, Host, Leaving, Quitting, SoundRequest
from engine.core.errors import HesperError
from engine.core.input import Input
from engine.core.systems import name_of
from engine.core.world import World
from engine.features.motion.position import Position
from engine.features.settings import HOTKEYS, Settings
from engine.runtime.graph.baseline import Baseline
from engine.runtime.graph.constants import Constants
from engine.runtime.graph.index import Recall

if TYPE_CHECKING:
    from engine.runtime.definition import GameDefinition

_MOST_COMMANDS = 1000
_EXPIRE_EVERY = 1024


@dataclass(slots=True)
class Running:
    """A scene on the stack, with what it was started from."""

    scene: Scene
    resources: tuple[object, ...]
    seed: int
    world: World
    answers: Answers
    """What it was told of the player's files as it started."""
    baseline: Baseline


def start_scene(
    scene: Scene,
    resources: tuple[object, ...],
    seed: int,
    host: Host,
    answers: Answers | None = None,
    ids: Sequence[int] = (),
    recall: Recall | None = None,
) -> Running:
    """Run a scene function on a fresh world, and freeze its wiring.

    To run it as it ran before, give the `answers` that it had, and the `ids` for its spawns.
    """
    world, told = World(seed, host=host), Answers()
    world.scene, world.input = name_of(scene), Input(actions=host.actions)
    for resource in deepcopy(resources):
        world.add_resource(resource)
    handed = world._context.plan_ids(ids)
    world._asking = told, answers or {}
    with world.esper():
        scene(world)
    world._asking, world._wired = None, True
    return Running(scene, resources, seed, world, told, Baseline(world, handed(), recall))


class Stage:
    """All the state of one running game."""

    def __init__(
        self, game: "GameDefinition", seed: int, host: Host, keep: Callable[[Command], None]
    ):
        self.game, self.seed, self.host = game, seed, host
        host.stamp_sound = self._stamp_sound
        # This notes what the game's modules hold, before play can add to it.
        Constants(game.scene)
        self.stack: list[Running] = []
        """Replaced whenever a scene starts or ends, so its identity tells of a change."""
        self.ticks = 0
        self.entered = 0
        self.fade = self.fade_left = 0
        self.ended = False
        self.leaving: list[World] = []
        """The scenes that are fading out. They are only drawn."""
        self.ticked: World | None = None
        self._keep = keep
        self._quit_asked = False
        """Whether a scene asked to quit as it left. The game ends once that scene has."""

    @property
    def settings(self) -> Settings:
        """The player's settings. Don't change them here; store new ones."""
        return self.host.stored[Settings]  # type: ignore[no-any-return]

    def enter(self, command: commands.Enter) -> None:
        """Start a scene, with a seed that derives from the game's."""
        seed = int.from_bytes(sha256(f"{self.seed} {self.entered}".encode()).digest()[:7])
        running = start_scene(command.scene, command.resources, seed, self.host)
        self.entered += 1
        if command.overlay:
            self.stack = [*self.stack, running]
        else:
            self.fade = self.fade_left = command.fade_ticks
            self.leaving = [old.world for old in self.stack] if self.fade else []
            self.stack = [running]

    def begin_with(self, stack: list[Running], counts: tuple[int, int, int, int]) -> None:
        """Replace the scenes, as a load or a restore does."""
        self.stack, self.leaving, self.ticked = stack, [], None
        self.seed, self.entered, self.fade, self.fade_left = counts

    def tick(self, given: Input) -> None:
        """Run one tick of the top scene."""
        self.ticks += 1
        world = self.stack[-1].world
        if not self.ticks % _EXPIRE_EVERY:
            _drop_expired(world)
        for key in given.controls:
            if key in HOTKEYS:
                change = {HOTKEYS[key]: not getattr(self.settings, HOTKEYS[key])}
                world.store(replace(self.settings, **change))  # type: ignore[arg-type]
        self.fade_left -= bool(self.fade_left)
        if self.fade_left * 2 > self.fade:
            self.ticked = None
        else:
            self.leaving, self.ticked, world.input = [], world, given
            world.step()
        self.settle()

    def settle(self) -> None:
        """Carry out all commands, including those that new scenes and handlers make."""
        for running in self.stack:
            if running.world._commands:
                self._carry_out_all()
                return

    def _carry_out_all(self) -> None:
        for _ in range(_MOST_COMMANDS):
            asker = next((r.world for r in self.stack if r.world._commands), None)
            if asker is None:
                return
            pending, asker._commands = asker._commands, []
            for command in pending:
                self._carry_out(command, asker)
        raise HesperError(
            f"Scenes keep starting one another ({self.stack[-1].world.scene} was the last) and "
            "the tick can't end. Switch from a system or handler, not from the scene itself."
        )

    def announce(self, events: Sequence[object]) -> None:
        """Send events to every scene, top first, between ticks."""
        for event in events:
            for running in reversed(self.stack):
                _deliver(running.world, event)
            self.settle()

    def end(self) -> None:
        """Tell every scene that the game is over, so that it can save."""
        if self.ended:
            return
        self.ended = True
        try:
            for running in reversed(self.stack):
                _deliver(running.world, Quitting())
            self.leave(self.stack)
        finally:
            # This waits for the writes, since the process may end as soon as it returns.
            self._keep(commands.Quit())

    def leave(self, ending: list[Running]) -> None:
        """Tell scenes that they are about to end, top first, and keep what they store or save.

        The caller then ends them, so it is too late for them to switch, push, pop or load.
        """
        for running in reversed(ending):
            _deliver(running.world, Leaving())
        for running in ending:
            pending, running.world._commands = running.world._commands, []
            for command in pending:
                if isinstance(command, commands.Quit):
                    self._quit_asked = not self.ended
                elif not isinstance(command, commands.Enter | commands.Pop | commands.Load):
                    self._keep(command)

    def _stamp_sound(self, world: World, event: Any) -> SoundRequest:
        # The entity may be gone by the time that the speakers look.
        if type(point := getattr(event, "at", None)) is int:
            position = world.get(point, Position)
            point = position.x, position.y
        return SoundRequest(event, self.ticks, ref(world), point)

    def _carry_out(self, command: Command, asker: World) -> None:
        # Two systems may both end a scene on one tick. The first has its way.
        present = not self.ended and any(running.world is asker for running in self.stack)
        match command:
            case commands.Enter():
                if present:
                    if not command.overlay:
                        self.leave(self.stack)
                    self.enter(command)
            case commands.Pop(event):
                if present:
                    self._pop(asker, event)
            case commands.Quit():
                self.end()
            case commands.Save():
                # A scene that has just started may have commands, which a save doesn't hold.
                self.settle()
                self._keep(command)
            case commands.Load(slot):
                if slot in self.host.saves and not self.ended:
                    self._load(slot)
            case _:
                self._keep(command)
        if self._quit_asked:
            self._quit_asked = False
            self.end()

    def _load(self, slot: str) -> None:
        saves = self.host.saves
        asked_for = saves[slot]
        self.leave(self.stack)
        # A scene may save over the slot as it leaves. That is kept, but is not what is loaded.
        left, saves[slot] = saves.get(slot), asked_for
        try:
            self._keep(commands.Load(slot))
        finally:
            if left is None:
                del saves[slot]
            else:
                saves[slot] = left

    def _pop(self, asker: World, event: object) -> None:
        if len(self.stack) == 1:
            self.end()
            return
        depth = next(i for i, running in enumerate(self.stack) if running.world is asker)
        self.leave([self.stack[depth]])
        self.stack = self.stack[:depth] + self.stack[depth + 1 :]
        if event is not None and depth:
            _deliver(self.stack[depth - 1].world, event)


def _drop_expired(world: World) -> None:
    for key, cached in list(world._caches.items()):
        if hasattr(cached, "has_expired") and cached.has_expired(world):
            del world._caches[key]


def _deliver(world: World, event: object) -> None:
    world.run(lambda world: world.emit(event))
