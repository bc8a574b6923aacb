"""The order in which systems run: a world's own list, and the standard one that features join."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, wraps
from importlib import import_module
from typing import Any, Literal, NamedTuple, TypeVar, cast, get_args

from engine.core import jumps
from engine.core.checks import check_class
from engine.core.errors import BadType, BadValue, choices
from engine.core.systems import System, as_system, check_callable, is_built_in, name_of

S = TypeVar("S", bound=System)
Phase = Literal["input", "update", "physics", "late"]
PHASES = get_args(Phase)


class Driver(NamedTuple):
    """A system in the standard schedule."""

    place: tuple[int, float, str, str]
    """Its phase, order, name and origin, so that no place depends on the order of imports."""
    system: System
    kinds: tuple[type, ...]
    built_in: bool


DRIVERS: dict[type, list[Driver]] = {}
"""The systems that give each kind of component its effect."""
_registered: list[Driver] = []


def drives(
    *kinds: type, phase: Phase = "update", order: float = 100, moves: bool = True
) -> Callable[[S], S]:
    """Make a system part of `standard_systems`, wherever an entity has one of these components.

    The phases run in the order "input", "update", "physics", "late". Within one, systems go by
    `order` and then by name. With `moves=False` it promises not to write to any Position.
    """
    if not kinds or not all(isinstance(kind, type) for kind in kinds):
        raise BadType("drives takes the component classes of a system: write @drives(Spin).")
    if phase not in PHASES:
        raise BadValue(f"There is no phase {phase!r}. {choices(phase, PHASES)}")
    if not isinstance(order, int | float) or order != order:
        raise BadValue(f"A system's order is a number, not {order!r}.")

    def register(system: S) -> S:
        check_callable(system, "A system", ("world",))
        if not name_of(system).isidentifier():
            raise BadValue("A standard system is known by its name. Write it with def, not lambda.")
        for kind in kinds:
            check_own(kind, system, "List the system in world.add_systems")

        kind_set = frozenset(kinds)

        @wraps(system)
        def guarded(world: Any) -> None:
            if not world._kinds.isdisjoint(kinds):
                schedule = world._schedule
                schedule.driven |= kind_set
                schedule.epoch += moves
                if world._jumps.noticed != jumps.latest:
                    world._jumps.take_in(world)
                system(world)

        guarded.drives = kinds  # type: ignore[attr-defined]
        if phase == "input" and is_built_in(system):
            # These work the interface, which the player must be able to use at any game speed.
            guarded.real_time = True  # type: ignore[attr-defined]
        origin = " ".join((*map(name_of, kinds), system.__module__))
        place = PHASES.index(phase), order, name_of(system), origin
        driver = Driver(place, guarded, kinds, is_built_in(system))
        # A module that is run again, as by a live reload, replaces its systems.
        for kind in kinds:
            others = [d for d in DRIVERS.get(kind, ()) if d.place[2:] != place[2:]]
            DRIVERS[kind] = [*others, driver]
        _registered[:] = [d for d in _registered if d.place[2:] != place[2:]] + [driver]
        Schedule.registrations += 1
        return cast(S, guarded)

    return register


def check_own(kind: type, function: object, cure: str) -> None:
    """Refuse to change what a built-in component does, since all games in the process share it."""
    check_class(kind)
    if is_built_in(kind) and not is_built_in(function):
        raise BadValue(
            f"{kind.__name__} is built in, so {name_of(function)} would act in every game that is "
            f"loaded. {cure}, or name a component of your own."
        )


def load_feature_of(kind: type) -> None:
    """Load what drives and draws a built-in component, which may be in another module."""
    if is_built_in(kind):
        getattr(import_module("engine"), kind.__name__, None)


def drivers_of(kind: type) -> list[Driver]:
    """The systems that a kind of component needs."""
    load_feature_of(kind)
    return DRIVERS.get(kind, [])


class StandardSystems(Sequence[System]):
    """Every system that `drives` a component, in order. Only those in use are loaded and run.

    Reading it as a sequence loads all the built-in features.
    """

    __slots__ = ()
    __name__ = "standard_systems"
    drives = ()

    def __call__(self, world: Any) -> None:
        """Run them once."""
        world.run(self)

    def __len__(self) -> int:
        return len(_unpack())

    def __iter__(self) -> Iterator[System]:
        return iter(_unpack())

    def __getitem__(self, index: Any) -> Any:
        return _unpack()[index]

    def __add__(self, after: Iterable[Any]) -> tuple[Any, ...]:
        return (*self, *after)

    def __radd__(self, before: Iterable[Any]) -> tuple[Any, ...]:
        return (*before, *self)

    def __repr__(self) -> str:
        return self.__name__

    def __reduce__(self) -> str:
        return self.__name__


standard_systems = StandardSystems()
"""Pass this to `world.add_systems`. Systems that aren't in use cost nothing."""

_unpacked: set[tuple[System, ...]] = set()
"""All that `standard_systems` has been unpacked to, so that it is known again in that form."""


@cache
def _load_features() -> None:
    from pkgutil import walk_packages

    features = import_module("engine.features")
    for module in walk_packages(features.__path__, "engine.features."):
        import_module(module.name)


def _unpack() -> tuple[System, ...]:
    _load_features()
    systems = tuple(driver.system for driver in sorted(_registered, key=lambda d: d.place))
    _unpacked.add(systems)
    return systems


def flattened(items: Iterable[Any]) -> list[Any]:
    """Systems and lists of them as one list, with an unpacked `standard_systems` whole again."""
    flat: list[Any] = []
    for item in items:
        flat += item if isinstance(item, tuple | list) else [item]
    for systems in sorted(_unpacked, key=len, reverse=True):
        for start in reversed(range(len(flat) - len(systems) + 1)):
            if tuple(flat[start : start + len(systems)]) == systems:
                flat[start : start + len(systems)] = [standard_systems]
    return flat


class Schedule:
    """One world's systems, and what it has learned of which of them are in use."""

    __slots__ = (
        "active",
        "drawing",
        "driven",
        "epoch",
        "known",
        "listed",
        "planned_at",
        "steps",
        "vetted",
    )

    registrations = 0
    """Goes up whenever a system joins the standard ones."""

    def __init__(self) -> None:
        self.listed: list[Any] = []
        """The very objects that were given to `add_systems`, in order."""
        self.steps: list[tuple[System, tuple[type, ...] | None]] = []
        """For each of those: what to call, and the components that it drives, if it does."""
        self.drawing: list[Callable[[Any], object]] = []
        """What was given to `on_draw`."""
        self.active: list[Driver] = []
        """The standard systems of the `known` kinds of component, in order."""
        self.known: set[type] = set()
        self.planned_at = 0
        self.driven: set[type] = set()
        """The kinds of component whose system has run."""
        self.vetted: set[type] = set()
        """The kinds that were checked for a forgotten system."""
        self.epoch = 0
        """Goes up whenever code that may have moved something has run."""

    def add(self, systems: list[Any]) -> None:
        """List more systems, or refuse them all."""
        steps = [(as_system(system), getattr(system, "drives", None)) for system in systems]
        listed = [*self.listed, *systems]
        # Listing `standard_systems` can make any earlier one a double.
        for system in listed if standard_systems in systems else systems:
            if not hasattr(system, "drives"):
                continue
            within_standard = system is not standard_systems and standard_systems in listed
            if listed.count(system) + within_standard > 1:
                raise BadValue(
                    f"{name_of(system)} is listed twice, so it would act twice a tick. "
                    "Drop one; standard_systems has all the built-in systems."
                )
        self.listed, self.steps = listed, self.steps + steps

    def plan(self, kinds: Iterable[type]) -> None:
        """Make `active` cover these kinds of component too."""
        self.known.update(kinds)
        drivers = {driver for kind in self.known for driver in drivers_of(kind)}
        self.active = sorted(drivers, key=lambda driver: driver.place)
        self.planned_at = Schedule.registrations


def wiring_of(world: Any) -> list[object]:
    """A new list of the world's systems, Processors and handlers, as the game gave them."""
    handlers = [handler for pairs in world._bus.handlers.values() for handler, _ in pairs]
    return [
        *world._schedule.listed,
        *world._context.processors,
        *handlers,
        *world._schedule.drawing,
    ]
