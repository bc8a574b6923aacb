"""Warnings for components that do nothing, because a system or another component was forgotten."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import esper

from engine.core.schedule import drivers_of, standard_systems, wiring_of
from engine.core.systems import COMPANIONS, RESOURCES, SPAWNED, System, is_built_in, name_of

NEEDS_SYSTEM: dict[type, Callable[[Any], bool]] = {}
"""For kinds that can be of use without their system: whether one component does need it."""


def warn_of_forgotten(world: Any, kinds: set[type]) -> None:
    """Check these kinds of component, which have had their first whole tick."""
    members = world._members
    for kind in sorted(kinds & members.keys(), key=name_of):
        companion = COMPANIONS.get(kind)
        if kind in RESOURCES and kind not in world._resources:
            lack = "it is a resource, and not a component. Give it to world.add_resource"
        elif system := _forgotten_system(world, kind):
            lack = (
                f"the scene{world.scene and ' '}{world.scene} lists the system "
                f"{name_of(system)}. Pass it, or standard_systems, to world.add_systems"
            )
        elif world._wired and companion and members[kind].isdisjoint(members.get(companion, ())):
            lack = f"its entity also has a {companion.__name__}. Spawn them together"
            if kind.__name__ == "Image":
                lack = "it is in a Sprite. Write Sprite(image)"
        else:
            continue
        warnings.warn(f"{kind.__name__} does nothing until {lack}.", stacklevel=4)


def warn_of_unspawned(world: Any) -> None:
    """Check the resources of a world that has had its first tick."""
    for kind in SPAWNED & world._resources.keys() - world._kinds:
        lack = "it is a component, and not a resource. Give it to world.spawn"
        warnings.warn(f"{kind.__name__} does nothing until {lack}.", stacklevel=4)


def _forgotten_system(world: Any, kind: type) -> System | None:
    if kind in world._schedule.driven or standard_systems in world._schedule.listed:
        return None
    needs = NEEDS_SYSTEM.get(kind)
    if needs and not any(needs(component) for _, component in world.query(kind)):
        return None
    systems = (driver.system for driver in drivers_of(kind))
    return next((system for system in systems if not _may_call(wiring_of(world), system)), None)


def _may_call(waiting: list[object], system: System) -> bool:
    """Whether the game's own code mentions the system, and so may call it on some later tick."""
    seen: dict[int, object] = {}
    while waiting:
        part = waiting.pop()
        if part is system or part is standard_systems:
            return True
        if id(part) not in seen:
            seen[id(part)] = part
            waiting += _mentioned_by(part)
    return False


def _mentioned_by(part: object) -> Iterator[object]:
    if isinstance(part, tuple | list | dict):
        yield from part.values() if isinstance(part, dict) else part
    elif isinstance(part, partial):
        yield from (part.func, part.args, part.keywords)
    elif isinstance(part, MethodType):
        yield from (part.__func__, part.__self__)
    elif isinstance(part, FunctionType):
        if not is_built_in(part):
            yield from _named_in(part)
    elif not is_built_in(type(part)) and type(part).__module__ != "builtins":
        yield getattr(part, "__dict__", None)
        for base in type(part).__mro__:
            if base not in (object, esper.Processor):
                yield [value for value in vars(base).values() if isinstance(value, FunctionType)]


def _named_in(function: FunctionType) -> Iterator[object]:
    from gc import get_referents

    names, codes = set[str](), [function.__code__]
    for code in codes:
        names.update(code.co_names)
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    yield from (function.__defaults__, function.__kwdefaults__)
    named = [function.__globals__.get(name) for name in names]
    for value in named + get_referents(*function.__closure__ or ()):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__ == "engine":
            yield [getattr(value, name) for name in names.intersection(value.__all__)]
        else:
            yield [vars(value).get(name) for name in names]
