"""The World: one scene's data, and the systems and handlers that step it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

import esper

from engine.core import jumps
from engine.core.chance import PortableRandom
from engine.core.checks import check_class, check_instance, number, whole_seed
from engine.core.command_queue import CommandQueue
from engine.core.commands import Host
from engine.core.errors import BadValue, HesperError, NotFound
from engine.core.events import Events, Handler
from engine.core.forgotten import warn_of_forgotten, warn_of_unspawned
from engine.core.input import Input
from engine.core.pace import FASTEST, Pace
from engine.core.paced_step import paced_step
from engine.core.schedule import Schedule, flattened, standard_systems
from engine.core.store.entities import Entities
from engine.core.store.groups import Groups
from engine.core.systems import System, as_system, check_callable, name_of
from engine.core.ticks import DT, each_tick, to_ticks

T = TypeVar("T")

_ASSIGNABLE = frozenset({"input", "inputs", "random", "scene", "tick", "time_scale"})
_CURES = {
    "dt": "A tick always lasts 1/60 s. To change the pace, set world.time_scale.",
    "size": "Give the size to Game.",
}
_assign = object.__setattr__


class _NotAssignable(HesperError, AttributeError):
    """A game tried to keep something on the World itself."""


@dataclass(frozen=True, slots=True)
class Listens:
    """Tunes an entity to a channel. A handler finds it with `world.listeners`."""

    channel: str


class _Channels(Groups):
    def keys_of(self, component: Listens) -> tuple[str]:
        return (component.channel,)


class World(Entities, CommandQueue):
    """Entities, resources and events, stepped by systems. The same seed gives the same run."""

    dt = DT
    """The length of a tick in seconds."""

    def __init__(self, seed: int = 0, *, host: Host | None = None) -> None:
        seed = whole_seed(seed)
        Entities.__init__(self)
        CommandQueue.__init__(self, host or Host())
        self.random: Random = PortableRandom(seed)
        """The source of all chance in a game."""
        self.input = Input()
        self._has_seats = False
        """Whether the scene has read `inputs`. Not state: it only divides the devices."""
        self.scene = ""
        """The name of the scene that filled this world."""
        self._resources: dict[type, Any] = {}
        self._bus = Events()
        self._schedule = Schedule()
        self._wired = False
        self._caches: dict[object, Any] = {}
        self._jumps = jumps.Jumps()

    # Hidden from type checkers, which would otherwise allow any attribute.
    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            if name in _ASSIGNABLE or name[0] == "_":
                return _assign(self, name, value)
            # A test may stand in for a method.
            if callable(value) and callable(getattr(World, name, None)):
                return _assign(self, name, value)
            cure = "Keep it in a dataclass and give that to world.add_resource, to have it saved."
            raise _NotAssignable(f"world.{name} can't be set. {_CURES.get(name, cure)}")

    @property
    def _epoch(self) -> int:
        """Goes up whenever code that may have moved something has run."""
        return self._schedule.epoch

    @_epoch.setter
    def _epoch(self, epoch: int) -> None:
        self._schedule.epoch = epoch

    @property
    def size(self) -> tuple[int, int]:
        """The game's size in pixels."""
        return self._host.size

    @property
    def inputs(self) -> tuple[Input, ...]:
        """This tick's input for each player. The first is `input`."""
        self._has_seats = True
        given = self.input
        idle = self._host.players - 1 - len(given.others)
        return given, *given.others, *([Input(actions=given.actions)] * idle if idle > 0 else ())

    @inputs.setter
    def inputs(self, inputs: Sequence[Input]) -> None:
        self.input = replace(inputs[0], others=tuple(inputs[1:]))

    @property
    def time_scale(self) -> float:
        """How fast this scene's time goes: 0 is a full stop, 0.5 slow motion, 2 fast forward."""
        pace = self._resources.get(Pace)
        return pace.scale if pace else 1.0

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not 0 <= number(scale, "A time scale") <= FASTEST:
            raise BadValue(f"A time scale goes from 0 to {FASTEST}, but {scale!r} was given.")
        if scale != self.time_scale:
            self.resource(Pace, Pace()).scale = float(scale)

    def hit_stop(self, seconds: float) -> None:
        """Stand still for that much of the player's time. Of two at once, the longer counts."""
        steps = to_ticks(seconds)
        if seconds:
            pace = self.resource(Pace, Pace())
            pace.stopped = max(pace.stopped, steps)

    def add_resource(self, resource: T) -> T:
        """Keep one value for the whole world, in place of any of its type, and return it."""
        check_instance(resource, "a resource")
        self._resources[type(resource)] = resource
        return resource

    def resource(self, kind: type[T], default: T | None = None) -> T:
        """The resource of that type. If there is none, the default is added, or it is an error."""
        try:
            return self._resources[kind]  # type: ignore[no-any-return]
        except (KeyError, TypeError):
            check_class(kind)
            if default is not None:
                return self.add_resource(default)
            raise NotFound(
                f"There is no {kind.__name__} resource. Call world.add_resource in the scene, "
                "or pass one to world.switch or world.push."
            ) from None

    def has_resource(self, kind: type) -> bool:
        """Whether there is a resource of that type."""
        check_class(kind)
        return kind in self._resources

    def remove_resource(self, kind: type[T]) -> T | None:
        """Take a resource away and return it, or None if there was none."""
        check_class(kind)
        return self._resources.pop(kind, None)  # type: ignore[no-any-return]

    def cache(self, make: Callable[[], T]) -> T:
        """This world's one `make()`. It is not state: keep in it only what can be rebuilt."""
        if make not in self._caches:
            self._caches[make] = make()
        return self._caches[make]  # type: ignore[no-any-return]

    def on(
        self, kind: type[T], handler: Callable[["World", T], object], channel: str | None = None
    ) -> None:
        """Call `handler(world, event)` for each event of that type: on one channel, or on any."""
        self._check_wiring("world.on")
        check_class(kind)
        check_callable(handler, "A handler", ("world", "event"))
        self._bus.handlers.setdefault(kind, []).append((handler, channel))

    def on_draw(self, system: Callable[["World"], object]) -> None:
        """Call `system(world)` once for each frame that is drawn, to use `draw_rect` and its kin.

        It must change no state, since ticks that nobody sees don't call it.
        """
        self._check_wiring("world.on_draw")
        check_callable(system, "A drawing system", ("world",))
        self._schedule.drawing.append(system)

    def emit(self, event: object, channel: str | None = None) -> None:
        """Queue an event. It is delivered when the running system returns."""
        check_instance(event, "an event")
        self._bus.queue.append((event, channel))
        self._host.recent.append(event)

    def after(self, seconds: float, event: object, channel: str | None = None) -> int:
        """Emit an event later, at the start of a tick. Returns a number for `cancel`."""
        check_instance(event, "an event")
        return self._bus.schedule(self.tick + to_ticks(seconds), event, channel)

    def cancel(self, timer: int) -> None:
        """Drop an event that `after` set. If it has already fired, nothing happens."""
        self._bus.cancel(timer)

    def events(self, kind: type[T]) -> list[T]:
        """The events of that type among the last 10,000, oldest first. For tests, not systems."""
        check_class(kind)
        return [event for event in self._host.recent if type(event) is kind]

    @property
    def channel(self) -> str | None:
        """In a handler: the channel of the event that it was given."""
        return self._bus.channel

    def listeners(self, *kinds: type) -> Sequence[tuple[Any, ...]]:
        """In a handler: the rows of `query(*kinds)` that listen on the event's channel."""
        tuned = self._groups(_Channels, Listens, *kinds).under(self._bus.channel)
        held = [self._entities[entity] for entity in tuned]
        columns = [[components[kind] for components in held] for kind in kinds]
        if self._parked_kinds:
            for kind, column in zip(kinds, columns, strict=True):
                self._parking.hand_out(kind, column)
        return list(zip(tuned, *columns, strict=True))

    def add_systems(
        self, *systems: "Callable[[World], object] | esper.Processor | Iterable[System]"
    ) -> None:
        """Add systems, lists of them or esper Processors. They run in this order on each tick."""
        self._check_wiring("world.add_systems")
        flat = flattened(systems)
        self._schedule.add(flat)
        for system in flat:
            if isinstance(system, esper.Processor):
                self._context.processor_by_type[type(system)] = system

    def run(self, system: "Callable[[World], object] | esper.Processor | Iterable[System]") -> None:
        """Run a system, or a list of them, now and deliver the events. No tick is counted."""
        functions = [as_system(each) for each in flattened([system])]
        with self.esper():
            for function in functions:
                if function is standard_systems:
                    self._run_standard()
                else:
                    self._run(function)

    def step(self, ticks: int = 1) -> None:
        """Run whole ticks: the timers that are due, then each system followed by its events.

        They are counted in the player's time, so at another `time_scale` more or fewer run.
        """
        # This is `self.esper()` without the cost of a generator, which each tick would pay.
        with self._context:
            try:
                for _ in each_tick(ticks):
                    if Pace in self._resources:
                        paced_step(self, self._resources[Pace])
                    else:
                        self._tick()
            finally:
                self._take_in_esper()
                self._take_in_jumps()

    @contextmanager
    def esper(self) -> Iterator[None]:
        """Make plain esper calls act on this world. Scenes, systems and handlers needn't."""
        with self._context:
            try:
                yield
            finally:
                self._take_in_esper()
                self._take_in_jumps()

    def _settle(self) -> None:
        """Make every component a plain object with its true values, and teleports state.

        Whatever reads or writes the state as a whole, such as a snapshot, calls this first.
        """
        self._take_in_jumps()
        for cached in tuple(self._caches.values()):
            if hasattr(cached, "settle"):
                cached.settle()

    def _take_in_jumps(self) -> None:
        """Turn the latest teleports into state. Ticks, built-in systems and snapshots do this."""
        if self._jumps.noticed != jumps.latest:
            self._jumps.take_in(self)

    def _tick(self) -> None:
        self._take_in_jumps()
        _assign(self, "tick", self.tick + 1)
        schedule, present, bus, host = self._schedule, self._kinds, self._bus, self._host
        schedule.epoch += 1
        new_kinds = None if schedule.vetted.issuperset(self._members) else set(present)
        if bus.timers and bus.timers[0][0] <= self.tick:
            for _, _, event, channel in bus.pop_due(self.tick):
                self.emit(event, channel)
        if bus.queue or host.after_system:
            self._finish("timers")
        is_untouched = self._context.is_untouched
        # This is `_run` for each, without the calls.
        for system, kinds in schedule.steps:
            if kinds is None:
                system(self)
                schedule.epoch += 1
            elif system is standard_systems:
                self._run_standard()
                continue
            elif present.isdisjoint(kinds):
                continue
            else:
                system(self)
            if not is_untouched():
                self._take_in_esper()
            if bus.queue or host.after_system:
                self._finish(name_of(system))
        if self._context.processors:
            for processor in tuple(self._context.processors):
                self._run(as_system(processor))
        self._take_in_jumps()
        self._jumps.end_tick()
        if new_kinds:
            if not schedule.vetted:
                warn_of_unspawned(self)
            new_kinds -= schedule.vetted
            schedule.vetted |= new_kinds
            warn_of_forgotten(self, new_kinds)

    def _run_standard(self, wanted: Callable[[System], bool] | None = None) -> None:
        schedule, members = self._schedule, self._members
        if schedule.planned_at != Schedule.registrations or not schedule.known.issuperset(members):
            schedule.plan(members)
        waiting = schedule.active
        while waiting:
            drivers, waiting = waiting, []
            if wanted:
                drivers = [driver for driver in drivers if wanted(driver.system)]
            for place, system, kinds, built_in in drivers:
                if self._kinds.isdisjoint(kinds):
                    continue
                arrivals = self._arrivals
                system(self)
                if not built_in:
                    self._take_in_esper()
                if self._bus.queue or self._host.after_system:
                    self._finish(name_of(system))
                elif built_in and arrivals == self._arrivals and self._context.is_untouched():
                    continue
                # What it spawned may need a later system on this very tick.
                if not schedule.known.issuperset(members):
                    schedule.plan(members)
                    waiting = [driver for driver in schedule.active if driver.place > place]
                    break

    def _run(self, system: System) -> None:
        system(self)
        if not hasattr(system, "drives"):
            self._schedule.epoch += 1
        self._take_in_esper()
        if self._bus.queue or self._host.after_system:
            self._finish(name_of(system))

    def _finish(self, name: str) -> None:
        if self._bus.queue:
            self._bus.deliver(self._call_handler)
        if self._host.after_system:
            self._host.after_system(self, name)

    def _call_handler(self, handler: Handler, event: object) -> None:
        handler(self, event)
        self._schedule.epoch += 1
        self._take_in_esper()

    def _check_wiring(self, call: str) -> None:
        if self._wired:
            raise HesperError(
                f"{call} was called after the scene {self.scene} returned, so a restored game "
                "would lack it. Call it in the scene, and let the function check a resource."
            )
