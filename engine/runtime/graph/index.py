"""Places: the names under which an object can be found again, in another run of the same code."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from random import Random
from typing import Any

import numpy as np

from engine.runtime.codec.names import stable_name
from engine.runtime.graph.layouts import ATOMS, Contents, layout_of

Place = Sequence[Any]
"""A root's name, and then the attribute, key or index of each step from it."""

Recall = Callable[[Any, Contents | None], Contents | None]
"""From an object and what it holds now, gives the contents to note for it."""

_LARGEST_ARRAY = 1 << 18
_LONGEST = 10_000


@dataclass(slots=True, eq=False)
class Node:
    """An object, the way to it, and what it held when it was indexed."""

    thing: Any
    kind: type
    parent: "Node | None"
    key: Any
    contents: Contents | None
    """None for what is too large to keep a copy of."""
    is_shared: bool = False
    """Whether there is another way to it."""

    @property
    def root(self) -> Any:
        """The key of the root that it is under."""
        node = self
        while node.parent:
            node = node.parent
        return node.key

    @property
    def place(self) -> list[Any]:
        """The way to it, as plain data."""
        steps, node = [], self
        while node.parent:
            steps.append(_step(node.parent.contents, node.key, node.thing))
            node = node.parent
        return [plain_key(node.key), *reversed(steps)]

    @property
    def has_keys(self) -> bool:
        """Whether its parts can be named. A set's members can't."""
        return not issubclass(self.kind, set | frozenset)

    def parts(self) -> Iterable[tuple[Any, Any]]:
        """What it held, by key."""
        if isinstance(self.contents, dict):
            return self.contents.items()
        return enumerate(self.contents) if self.contents and self.has_keys else ()


class Index:
    """All that can be reached from some roots, each at its nearest place.

    Without `copies`, arrays and very long collections are not looked into.
    """

    def __init__(
        self, roots: Mapping[Any, Any], recall: Recall | None = None, *, copies: bool = True
    ) -> None:
        self.nodes: dict[int, Node] = {}
        self.roots: dict[Any, Node] = {}
        self._steps: dict[Node | None, dict[Any, Node | None]] = {}
        nodes = self.nodes
        waiting: deque[tuple[Any, Node | None, Any]] = deque(
            (thing, None, key) for key, thing in roots.items() if type(thing) not in ATOMS
        )
        while waiting:
            thing, parent, key = waiting.popleft()
            if node := nodes.get(id(thing)):
                node.is_shared = True
            else:
                contents = _contents_of(thing, copies)
                contents = recall(thing, contents) if recall else contents
                node = nodes[id(thing)] = Node(thing, type(thing), parent, key, contents)
                if contents and not isinstance(thing, np.ndarray | Random):
                    waiting += [(v, node, k) for k, v in node.parts() if _has_identity(v)]
            if parent is None:
                self.roots[key] = node

    def node_of(self, thing: object) -> Node | None:
        """The object's node, if it has one."""
        return self.nodes.get(id(thing))

    def at(self, place: Place) -> Node | None:
        """The node at a place, if there is one."""
        node = None
        for step in place:
            if node not in self._steps:
                self._steps[node] = (
                    {_step(node.contents, k, v): self.node_of(v) for k, v in node.parts()}
                    if node
                    else {plain_key(key): root for key, root in self.roots.items()}
                )
            node = self._steps[node].get(tuple(step) if isinstance(step, list) else step)
            if node is None:
                break
        return node

    def under(self, nodes: Iterable[Node]) -> Iterator[Node]:
        """Those nodes and all that they lead to, once each."""
        waiting = deque(dict.fromkeys(nodes))
        seen = set(waiting)
        while waiting:
            yield (node := waiting.popleft())
            for _, part in node.parts():
                if (child := self.node_of(part)) and child not in seen:
                    seen.add(child)
                    waiting.append(child)


def plain_key(key: Any) -> Any:
    """A key as a file holds it."""
    if type(key) is str or (type(key) is int and abs(key) < 2**63):
        return key
    if type(key) is tuple:
        return tuple(str(part) if type(part) is tuple else plain_key(part) for part in key)
    if isinstance(key, type):
        return stable_name(key)
    return key.name if isinstance(key, Enum) else repr(key)


def _step(contents: Contents | None, key: Any, thing: object) -> Any:
    """An item of a list, such as a map's layer, goes by its name if it has one of its own."""
    name = _name(thing) if isinstance(contents, tuple) and len(contents) < 100 else None
    if name and sum(_name(other) == name for other in contents or ()) == 1:
        return name
    return plain_key(key)


def _name(thing: object) -> str | None:
    # Play may change a name, and the place would then be one that no scene makes.
    return thing.name if getattr(type(thing), "_known_by_name", False) else None  # type: ignore[attr-defined]


def _has_identity(value: object) -> bool:
    kind = type(value)
    return kind not in ATOMS and not (kind is tuple and ATOMS.issuperset(map(type, value)))  # type: ignore[call-overload]


def _contents_of(thing: Any, copies: bool) -> Contents | None:
    if isinstance(thing, np.ndarray) and not (
        copies and thing.nbytes <= _LARGEST_ARRAY and not thing.dtype.hasobject
    ):
        return None
    if not copies and type(thing) in (list, tuple, set, dict) and len(thing) > _LONGEST:
        return None
    return layout_of(type(thing)).read(thing)


def describe(system: str, steps: Iterable[Any]) -> str:
    """A place in a system, as its author would write it: `Spawner.count`."""
    name = system.rpartition(":")[2].replace(".<locals>", "")
    return ".".join([name, *(str(step) for step in steps if step not in ("", "self", "function"))])
