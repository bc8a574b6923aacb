"""What a game's modules made as they were imported: its art, its sounds and its constants."""

import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache
from types import ModuleType
from typing import Any

from engine.runtime.codec.names import home_module, module_name, own_modules
from engine.runtime.graph.index import Index, Place

_INDEX = "__hesper_constants__"


class Constants:
    """A game's modules, each as it was before the game first ran.

    What play adds later, such as a dict that caches pictures, isn't there in the next run.
    """

    def __init__(self, first_scene: Callable[..., Any]) -> None:
        self.home = home_module(first_scene)
        self._indexes = _indexes(self.home, len(sys.modules))

    def place_of(self, thing: object) -> Place | None:
        """A module's name and then a place in it, if the thing has one."""
        number = id(thing)
        holders = [item for item in self._indexes.items() if number in item[1].nodes]
        places = ([name, *index.nodes[number].place] for name, index in holders)
        return min(places, key=len) if holders else None

    def at(self, place: Place) -> Any:
        """What is at a place now, or None."""
        index = self._indexes.get(place[0])
        node = index.at(place[1:]) if index else None
        return node and node.thing

    def all_of(self, kind: type) -> Iterator[Any]:
        """The instances of exactly that class."""
        for index in self._indexes.values():
            yield from (node.thing for node in index.nodes.values() if type(node.thing) is kind)


@lru_cache(maxsize=4)
def _indexes(home: ModuleType, modules_loaded: int) -> dict[str, Index]:
    modules = sorted(own_modules(home), key=lambda module: module.__name__)
    return {module_name(module.__name__): _index_of(module) for module in modules}


def _index_of(module: ModuleType) -> Index:
    # The module holds its own index, so that both go when a reload replaces it.
    if _INDEX not in vars(module):
        roots = {name: thing for name, thing in vars(module).items() if name[:2] != "__"}
        for name, kind in list(roots.items()):
            if isinstance(kind, type) and kind.__module__ == module.__name__:
                roots |= {f"{name}.{key}": thing for key, thing in _members(kind)}
        # A constant's own name comes before a variable that happens to hold it.
        ordered = sorted(roots, key=lambda name: not name.isupper())
        setattr(module, _INDEX, Index({name: roots[name] for name in ordered}, copies=False))
    return getattr(module, _INDEX)  # type: ignore[no-any-return]


def _members(kind: type) -> Iterator[tuple[str, Any]]:
    if issubclass(kind, Enum):
        return ((name, member.value) for name, member in kind.__members__.items())
    return ((k, v) for k, v in vars(kind).items() if not (k.startswith("_") or callable(v)))
