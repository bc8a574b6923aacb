"""A scene as it stood when its function returned. A save tells what play has changed since."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING, is_dataclass
from enum import Enum
from functools import cached_property, partial
from math import nan
from operator import is_
from typing import Any
from zlib import crc32

import numpy as np

from engine.core.schedule import wiring_of
from engine.core.systems import is_built_in
from engine.core.world import World
from engine.features.motion.position import Position
from engine.runtime.codec.names import stable_name
from engine.runtime.graph.index import Index, Node, Recall, describe, plain_key
from engine.runtime.graph.layouts import ATOMS, Contents, children, layout_of

ENTITY, RESOURCE, SYSTEM = "entity", "resource", "system"
"""What the key of a root starts with."""

_CROWD = 150
"""Of more entities than this with the same components, only the first is kept whole."""


class Baseline:
    """What a scene spawned, and an index of its resources, components and systems."""

    def __init__(self, world: World, ids: Sequence[int], recall: Recall | None = None) -> None:
        world._settle()
        self.ids = ids
        """The id that each of the scene's spawns got, in order."""
        entities, crowds = world._entities, dict[tuple[type, ...], list[int]]()
        for entity in ids:
            crowds.setdefault(tuple(entities.get(entity, ())), []).append(entity)
        roots: dict[Any, Any] = {"random": world.random}
        roots |= {(RESOURCE, kind): resource for kind, resource in world._resources.items()}
        whole = (members[: 1 if len(members) > _CROWD else None] for members in crowds.values())
        for entity in sorted(entity for members in whole for entity in members):
            roots |= {(ENTITY, entity, k): c for k, c in entities.get(entity, {}).items()}
        roots |= _systems(world)
        roots["processors"] = world._context.processors
        roots["pending"] = (*world._loops, *world._bus.queue, *world._bus.waiting())
        self.index = Index(roots, recall)
        self.archetypes = {kinds: np.array(members) for kinds, members in crowds.items()}
        self._points = {
            kinds: np.array([_point(entities[entity][Position]) for entity in members])
            for kinds, members in crowds.items()
            if len(members) > _CROWD and Position in kinds
        }
        self._checksums = {
            node: _checksum(node.thing)
            for node in self.held
            if not node.contents and isinstance(node.thing, np.ndarray)
        }
        self._shapes: dict[Node, int] = {}
        self._let_go()

    @cached_property
    def held(self) -> dict[Node, None]:
        """The nodes that the scene's systems and handlers can reach, in a fixed order."""
        roots = self.index.roots
        wiring = [n for key, n in roots.items() if key[0] == SYSTEM or key == "processors"]
        return dict.fromkeys(self.index.under(wiring))

    @cached_property
    def held_numbers(self) -> dict[str, int]:
        """The whole numbers in the systems that may be ids of spawns, by their places."""
        ids, found = set(self.ids), {}
        for node in self.held:
            if node.root[0] == SYSTEM:
                for key, value in node.parts():
                    for index, number in enumerate(value if type(value) is tuple else (value,)):
                        if type(number) is int and number in ids:
                            name = describe(node.root[1], [*node.place[1:], plain_key(key)])
                            found[f"{name} {node.root[2]} {index}"] = number
        return found

    @cached_property
    def spawns(self) -> dict[int, tuple[tuple[type, ...], int]]:
        """The component types of each spawn by its id, and a hash of the values that they had."""
        found, roots = {}, self.index.roots
        for kinds, members in self.archetypes.items():
            points = self._points.get(kinds, np.zeros((len(members), 0)))
            named = sorted(kinds, key=stable_name)
            for entity, point in zip(members.tolist(), points, strict=True):
                if len(members) > _CROWD:
                    found[entity] = kinds, crc32(point.tobytes())
                else:
                    parts = (roots.get((ENTITY, entity, kind)) for kind in named)
                    found[entity] = kinds, _hash(sorted(self.shape(n) for n in parts if n))
        return {entity: found[entity] for entity in self.ids}

    def shape(self, node: Node) -> int:
        """A hash of a node's contents that is blind to art, to class names and to defaults."""
        if node not in self._shapes:
            self._shapes[node] = 0
            defaults = {
                n: f.default for n, f in getattr(node.kind, "__dataclass_fields__", {}).items()
            }
            parts = [
                (plain_key(key), self._shape_of(value))
                for key, value in node.parts()
                if not is_same(value, defaults.get(key, MISSING))
            ]
            if isinstance(node.thing, set | frozenset):
                parts = [(0, repr(self._shape_of(member))) for member in node.contents or ()]
            self._shapes[node] = _hash(sorted(parts) if defaults or not node.has_keys else parts)
        return self._shapes[node]

    def changes(self, node: Node, now: Any) -> list[Any] | bytes | None:
        """What play has changed in an object: its keys, or a bit for each of an array's cells.

        None means that it has changed as a whole. `now` is the object, or a copy of it.
        """
        if isinstance(now, np.ndarray):
            return self._changed_cells(node, now)
        layout, then = layout_of(node.kind), node.contents
        contents = layout.read(now)
        if _all_same(contents, then):
            return []
        if not (isinstance(contents, dict) and isinstance(then, dict)):
            return None
        keys = [
            key
            for key in {**then, **contents}
            if not is_same(then.get(key, MISSING), contents.get(key, MISSING))
        ]
        # Half of the old place and half of a patched one is neither.
        is_whole = node.kind is Position or not all(map(has_plain_key, {**then, **contents}))
        return None if is_whole else keys

    def idle_spawns(self, entities: dict[int, Any], view: Callable[[Any], Any]) -> list[int]:
        """The spawns that stand where they were put, with the game's own components unchanged."""
        idle, roots = [], self.index.roots
        for kinds, members in self.archetypes.items():
            own = [k for k in kinds if k is Position or not is_built_in(k)]
            for row, entity in enumerate(members.tolist()):
                now = entities.get(entity, {})
                if not now.keys() >= set(kinds):
                    continue
                if len(members) > _CROWD:
                    points = self._points.get(kinds)
                    same = points is not None and _point(view(now[Position])) == (*points[row],)
                else:
                    same = all(
                        self._is_unchanged(roots.get((ENTITY, entity, k)), now[k], view)
                        for k in own
                    )
                idle += [entity] * same
        return sorted(idle)

    def _is_unchanged(self, root: Node | None, now: Any, view: Callable[[Any], Any]) -> bool:
        return root is None or all(
            self.changes(node, view(now if node is root else node.thing)) == []
            for node in self.index.under([root])
            if node is root or layout_of(node.kind).write
        )

    def _changed_cells(self, node: Node, now: Any) -> list[Any] | bytes | None:
        if node.contents is None:
            return (
                [] if node in self._checksums and self._checksums[node] == _checksum(now) else None
            )
        data, shape = node.contents
        if now.shape != shape or not now.size:
            return None
        before, after = (
            np.frombuffer(d, np.uint8).reshape(now.size, -1) for d in (data, now.tobytes())
        )
        changed = (before != after).any(axis=1)
        return np.packbits(changed).tobytes() if changed.any() else []

    def _shape_of(self, value: Any) -> object:
        if type(value) is bytes:
            return crc32(value)
        if isinstance(value, Enum):
            return value.name
        if node := self.index.node_of(value):
            return self.shape(node)
        return value if type(value) in ATOMS or type(value) is tuple else None

    def _let_go(self) -> None:
        """Keep no reference to a component that only its entity has, or it couldn't be parked."""
        index = self.index
        for key, node in index.roots.items():
            is_component = key[0] == ENTITY and is_dataclass(node.kind) and not node.is_shared
            if is_component and layout_of(node.kind).write:
                del index.nodes[id(node.thing)]
                node.thing = None


def is_same(a: Any, b: Any) -> bool:
    """Whether two values are one object, or are plain and can't be told apart."""
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if type(a) is tuple:
        return len(a) == len(b) and all(map(is_same, a, b))
    return type(a) in ATOMS and a == b and (bool(a) or repr(a) == repr(b))


def has_plain_key(key: object) -> bool:
    """Whether a dict's key reads the same in another run."""
    if type(key) is tuple:
        return all(map(has_plain_key, key))
    return type(key) in (str, int) or isinstance(key, Enum)


def _all_same(now: Contents, then: Contents | None) -> bool:
    if not (isinstance(now, dict) and isinstance(then, dict)):
        return is_same(now, then)
    now, then = children(now), children(then)
    return (len(now) == len(then) and all(map(is_, now, then))) or is_same(now, then)


def _systems(world: World) -> dict[Any, Any]:
    """A root for each system and handler, by its name, so that a new one moves no other."""
    roots: dict[Any, Any] = {}
    for part in (*wiring_of(world), *_by_name(world._context.listeners())):
        name, count = _name_of(part), 0
        while (SYSTEM, name, count) in roots:
            count += 1
        roots[SYSTEM, name, count] = part
    return roots


def _by_name(parts: Iterable[Any]) -> list[Any]:
    return sorted(parts, key=_name_of)


def _name_of(part: Any) -> str:
    return stable_name(part.func if isinstance(part, partial) else part)


def _point(position: Position) -> tuple[float, float]:
    x, y = position.x, position.y
    return (x, y) if isinstance(x, int | float) and isinstance(y, int | float) else (nan, nan)


def _hash(parts: object) -> int:
    return crc32(repr(parts).encode(errors="replace"))


def _checksum(array: Any) -> int:
    return (
        crc32(np.ascontiguousarray(array).view(np.uint8).data)
        if array.flags.writeable and not array.dtype.hasobject
        else 0
    )
