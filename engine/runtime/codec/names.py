"""Stable names for types and scenes, and the way back from a name. No name is ever imported."""

import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.assets.asset import Asset
from engine.core.errors import HesperError, NotFound
from engine.core.systems import SCREENS, is_built_in
from engine.core.world import World
from engine.runtime.codec.library_types import load_numpy_random, state_access

_BUILT_IN = {kind.__name__: kind for kind in (int, float, str, bool, list, dict, set, tuple)}
BUILT_PACKAGES: set[str] = set()
"""In a built game, where libraries lie beside it, the top packages that are its own."""
_NO_MODULE = ModuleType("")
_game_packages: set[str] = set()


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
        or state_access(kind) is not None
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
    if name.startswith("numpy.random"):
        load_numpy_random()
    found = _find(name, is_data_type)
    if found is None:
        raise NotFound(f"the game has no type {name}; if it was renamed, give Game a Migration")
    return found  # type: ignore[no-any-return]


def find_scene(name: str, first_scene: Callable[..., Any]) -> Callable[..., Any]:
    """The scene of that name, from the engine's scenes or the package of the game's first one."""
    if name == stable_name(first_scene):
        return first_scene
    found = _find(name, inspect.isfunction)
    if found is None or not _is_scene(found, first_scene):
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


def home_module(first_scene: Callable[..., Any]) -> ModuleType:
    """The module of a game's first scene. From now on, its package is known as a game's."""
    scene = first_scene.func if isinstance(first_scene, partial) else first_scene
    name = getattr(scene, "__module__", None) or ""
    if not is_built_in(scene):
        _game_packages.add(name.partition(".")[0])
    return sys.modules.get(name) or _NO_MODULE


def home_folder(home: ModuleType) -> Path:
    """The folder of a module's top package; or if it is in none, its own."""
    folder = Path(getattr(home, "__file__", None) or "game.py").resolve().parent
    # A built game has no __init__.py on disk.
    depth = (home.__package__ or "").count(".")
    while depth > 0 or (folder.parent / "__init__.py").exists():
        folder, depth = folder.parent, depth - 1
    return folder


def own_modules(home: ModuleType) -> list[ModuleType]:
    """The loaded modules of a game: those in its package, or in and under its folder."""
    package, file = home.__name__.partition(".")[0], getattr(home, "__file__", None)
    folders = tuple(
        os.path.join(folder, "") for folder in (home_folder(home), os.path.dirname(file)) if folder
    ) if file else ()  # fmt: skip
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType
        and (
            name.partition(".")[0] == package
            or str(vars(module).get("__file__")).startswith(folders)
        )
        and not _is_library_module(name)
    ]


def is_library(thing: Any) -> bool:
    """Whether a class or function is the engine's, Python's or an installed library's."""
    return _is_library_module(getattr(thing, "__module__", None) or "builtins")


def _is_library_module(name: str) -> bool:
    package = name.partition(".")[0]
    if package in _game_packages:
        return False
    if package == "engine" or package in sys.stdlib_module_names:
        return True
    if BUILT_PACKAGES:
        return package not in BUILT_PACKAGES
    # A game's folder may hold its virtual environment, whose code is not the game's.
    file = getattr(sys.modules.get(package), "__dict__", {}).get("__file__") or ""
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def _is_scene(function: Any, first_scene: Callable[..., Any]) -> bool:
    """Whether a file may start this function. It is run, so it must be one that takes a world."""
    if is_built_in(function):
        return function in SCREENS
    if function.__code__.co_argcount != 1:
        return False
    parameter = function.__code__.co_varnames[0]
    annotation = function.__annotations__.get(parameter)
    takes_a_world = parameter.lstrip("_") == "world" or annotation in (World, "World")
    modules = own_modules(home_module(first_scene))
    return takes_a_world and sys.modules.get(function.__module__) in modules


@cache
def load_engine() -> None:
    """The engine loads its parts on demand, but a file may hold any of them."""
    package = sys.modules["engine"]
    for name in package.__all__:
        getattr(package, name)


def _find(name: str, fits: Callable[[object], bool]) -> Any:
    module, _, path = name.partition(":")
    if module == "engine":
        load_engine()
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
