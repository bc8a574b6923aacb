"""The World: one scene's data, and the systems and handlers that step it."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

import esper

from engine.core import jumps
from engine.core.checks import check_class, check_instance
from engine.core.command_queue import CommandQueue
from engine.core.commands import Host
from engine.core.errors import BadType, BadValue, HesperError, NotFound
from engine.core.events import Events, Handler
from engine.core.input import Input
from engine.core.store.entities import Entities
from engine.core.systems import COMPANIONS, DRIVERS, System, as_system, check_callable, name_of
from engine.core.ticks import DT, each_tick, to_ticks

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Listens:
    """Tunes an entity to a channel. A handler finds it with `world.listeners`."""

    channel: str


class World(Entities, CommandQueue):
    """Entities, resources and events, stepped by systems. The same seed gives the same run."""

    dt = DT
    """The length of a tick in seconds."""

    def __init__(self, seed: int = 0, *, host: Host | None = None) -> None:
        if not isinstance(seed, int):
            raise BadType(f"A seed is a whole number, not {seed!r}.")
        Entities.__init__(self)
        CommandQueue.__init__(self, host or Host())
        self.random = Random(seed)
        """The source of all chance in a game."""
        self.input = Input()
        self.scene = ""
        """The name of the scene that filled this world."""
        self._resources: dict[type, Any] = {}
        self._bus = Events()
        self._systems: list[System] = []
        self._wired = False
        self._driven: set[type] = set()
        self._vetted: set[type] = set()
        self._epoch = 0
        """Goes up whenever code that may have moved something has run."""
        self._caches: dict[object, Any] = {}
        self._jumps_seen = jumps.total

    @property
    def size(self) -> tuple[int, int]:
        """The game's size in pixels."""
        return self._host.size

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
        rows = self.query(*kinds, Listens)
        return [row[:-1] for row in rows if row[-1].channel == self._bus.channel]

    def add_systems(
        self, *systems: "Callable[[World], object] | esper.Processor | Iterable[System]"
    ) -> None:
        """Add systems, lists of them or esper Processors. They run in this order on each tick."""
        self._check_wiring("world.add_systems")
        flat: list[Any] = []
        for item in systems:
            flat += item if isinstance(item, tuple | list) else [item]
        listed = (*self._systems, *map(as_system, flat))
        for system in listed:
            if hasattr(system, "drives") and listed.count(system) > 1:
                raise BadValue(
                    f"{name_of(system)} is listed twice, so it would act twice a tick. "
                    "Drop one; standard_systems has all the built-in systems."
                )
        self._systems = list(listed)
        for system in flat:
            if isinstance(system, esper.Processor):
                self._context.processor_by_type[type(system)] = system

    def run(self, system: "Callable[[World], object] | esper.Processor") -> None:
        """Run one system now and deliver its events. The tick count stays as it is."""
        function = as_system(system)
        with self.esper():
            self._run(function)

    def step(self, ticks: int = 1) -> None:
        """Run whole ticks: the timers that are due, then each system followed by its events."""
        with self.esper():
            for _ in each_tick(ticks):
                self._tick()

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
        if self._jumps_seen != jumps.total:
            jumped, self._jumps_seen = jumps.since(self._jumps_seen), jumps.total
            for watcher in jumps.WATCHERS:
                watcher(self, jumped)

    def _tick(self) -> None:
        self._take_in_jumps()
        self.tick += 1
        self._epoch += 1
        new_kinds = None if self._vetted.issuperset(self._members) else set(self._members)
        for _, _, event, channel in self._bus.pop_due(self.tick):
            self.emit(event, channel)
        self._finish("timers")
        present, watched = self._members.keys(), self._host.after_system
        for system in self._systems:
            kinds = getattr(system, "drives", None)
            if kinds is None or not present.isdisjoint(kinds) or watched:
                self._run(system)
        for processor in tuple(self._context.processors):
            self._run(as_system(processor))
        self._take_in_jumps()
        jumps.end_tick()
        if new_kinds:
            self._warn_of_forgotten(new_kinds - self._vetted)

    def _run(self, system: System) -> None:
        system(self)
        if not hasattr(system, "drives"):
            self._epoch += 1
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
        self._epoch += 1
        self._take_in_esper()

    def _check_wiring(self, call: str) -> None:
        if self._wired:
            raise HesperError(
                f"{call} was called after the scene {self.scene} returned, so a restored game "
                "would lack it. Call it in the scene, and let the function check a resource."
            )

    def _warn_of_forgotten(self, kinds: set[type]) -> None:
        """Check each type of component once, after its first whole tick."""
        self._vetted |= kinds
        members = self._members
        for kind in sorted(kinds & members.keys(), key=name_of):
            driver, companion = DRIVERS.get(kind), COMPANIONS.get(kind)
            if driver and kind not in self._driven and driver not in self._systems:
                lack = (
                    f"the scene{self.scene and ' '}{self.scene} lists the system "
                    f"{name_of(driver)}. Pass it, or standard_systems, to world.add_systems"
                )
            elif self._wired and companion and members[kind].isdisjoint(members.get(companion, ())):
                lack = f"its entity also has a {companion.__name__}. Spawn them together"
            else:
                continue
            warnings.warn(f"{kind.__name__} does nothing until {lack}.", stacklevel=4)
