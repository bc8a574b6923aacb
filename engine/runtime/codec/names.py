"""Stable names for types and scenes, and the way back from a name. No name is ever imported."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

from engine.assets.asset import Asset
from engine.core.errors import HesperError, NotFound
from engine.core.world import World

_BUILT_IN = {kind.__name__: kind for kind in (int, float, str, bool, list, dict, set, tuple)}


def is_named_tuple(kind: type) -> bool:
    """Whether the class is a NamedTuple."""
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def is_data_type(kind: object) -> bool:
    """Whether a file may name this class."""
    return isinstance(kind, type) and (
        is_dataclass(kind)
        or issubclass(kind, Enum | Asset)
        or is_named_tuple(kind)
        or kind in _BUILT_IN.values()
    )


def module_name(name: str) -> str:
    """A module's name as it would be if it were imported, even when it was run as a script."""
    if name == "__main__":
        main = sys.modules["__main__"]
        spec = getattr(main, "__spec__", None)
        return str(spec.name) if spec else Path(getattr(main, "__file__", name)).stem
    return name


def stable_name(thing: Any) -> str:
    """`module:Name`. The engine's own are `engine:Name`, wherever in it they are defined."""
    module = module_name(getattr(thing, "__module__", None) or "")
    name = getattr(thing, "__qualname__", type(thing).__qualname__)
    return f"{'engine' if module.startswith('engine.') else module}:{name}"


def find_type(name: str) -> type:
    """The loaded dataclass, enum, NamedTuple or asset class of that name."""
    found = _find(name, is_data_type)
    if found is None:
        raise NotFound(f"the game has no type {name}; if it was renamed, give Game a Migration")
    return found  # type: ignore[no-any-return]


def find_scene(name: str, first_scene: Callable[..., Any]) -> Callable[..., Any]:
    """The scene of that name, from the engine's scenes or the package of the game's first one."""
    if name == stable_name(first_scene):
        return first_scene
    found = _find(name, inspect.isfunction)
    if found is None or not _takes_a_world(found) or not _is_own(found, first_scene):
        raise NotFound(f"the game has no scene {name}; if it was renamed, give Game a Migration")
    return found  # type: ignore[no-any-return]


def check_findable(scene: Callable[..., Any], first_scene: Callable[..., Any]) -> None:
    """Refuse to save a scene that `find_scene` would not give back."""
    try:
        find_scene(stable_name(scene), first_scene)
    except NotFound:
        raise HesperError(
            f"The scene {stable_name(scene)} can't be saved, because a save may start only the "
            "game's own scenes. Define it in the game's folder, with one parameter named world."
        ) from None


def _takes_a_world(function: Callable[..., Any]) -> bool:
    code = function.__code__
    if code.co_argcount != 1:
        return False
    parameter = code.co_varnames[0]
    annotation = function.__annotations__.get(parameter)
    return parameter.lstrip("_") == "world" or annotation in (World, "World")


def _is_own(scene: Callable[..., Any], first_scene: Callable[..., Any]) -> bool:
    if scene.__module__.startswith("engine."):
        return scene.__name__.endswith("_screen")
    home, file = (Path(inspect.getfile(f)).resolve() for f in (first_scene, scene))
    folder = home.parent
    while (folder.parent / "__init__.py").exists():
        folder = folder.parent
    # A game's folder may hold its virtual environment, whose code is not the game's.
    return file.is_relative_to(folder) and "site-packages" not in file.relative_to(folder).parts


@cache
def _load_engine() -> None:
    """The engine loads its parts on demand, but a file may hold any of them."""
    package = sys.modules["engine"]
    for name in package.__all__:
        getattr(package, name)


def _find(name: str, fits: Callable[[object], bool]) -> Any:
    module, _, path = name.partition(":")
    if module == "engine":
        _load_engine()
        homes = [home for home in list(sys.modules) if home.startswith("engine.")]
    else:
        homes = ["__main__"] * (module == module_name("__main__")) + [module]
    for home in homes:
        found: Any = sys.modules.get(home)
        for part in path.split("."):
            # Reading __dict__ runs no property or lazy import, as getattr could.
            found = getattr(found, "__dict__", {}).get(part)
        if fits(found) and stable_name(found) == name:
            return found
    return None
