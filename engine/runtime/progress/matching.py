"""Matches what a patched scene spawns with what it spawned in a save."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import msgspec
import numpy as np

from engine.core.errors import BadFile
from engine.runtime.codec.names import stable_name
from engine.runtime.graph.baseline import RESOURCE, Baseline


class Spawn(NamedTuple):
    """What tells one of a scene's spawns from the others, since ids shift with a patch."""

    kinds: frozenset[str]
    shape: int


class Start(msgspec.Struct):
    """What a scene made as it started, in brief."""

    steps: list[int]
    """The id of each spawn, less that of the one before."""
    archetypes: list[list[str]]
    kinds: list[int]
    """Each spawn's place in `archetypes`."""
    shapes: bytes
    resources: dict[str, int]
    held: dict[str, int]
    """The numbers in its systems that may be ids, by place."""

    @classmethod
    def of(cls, baseline: Baseline) -> "Start":
        """The summary of a baseline."""
        numbers, spawns = dict(zip(baseline.archetypes, count())), baseline.spawns.values()
        roots = baseline.index.roots.items()
        return cls(
            np.diff(np.array(baseline.ids, np.int64), prepend=0).tolist(),
            [sorted(map(stable_name, kinds)) for kinds in numbers],
            [numbers[kinds] for kinds, _ in spawns],
            np.array([shape for _, shape in spawns], "<u4").tobytes(),
            {stable_name(k[1]): baseline.shape(node) for k, node in roots if k[0] == RESOURCE},
            baseline.held_numbers,
        )

    @property
    def ids(self) -> list[int]:
        """The id of each spawn, in order."""
        return np.cumsum(np.array(self.steps, np.int64)).tolist()  # type: ignore[no-any-return]

    def spawns(self) -> dict[int, Spawn]:
        """Each spawn, by its id."""
        archetypes = list(map(frozenset, self.archetypes))
        kinds, shapes = (archetypes[k] for k in self.kinds), np.frombuffer(self.shapes, "<u4")
        return dict(zip(self.ids, map(Spawn, kinds, shapes.tolist()), strict=True))

    def renamed(self, names: Mapping[str, str]) -> "Start":
        """The same, with classes under their new names."""
        return msgspec.structs.replace(
            self,
            archetypes=[sorted(names.get(n, n) for n in kinds) for kinds in self.archetypes],
            resources={names.get(name, name): shape for name, shape in self.resources.items()},
        )

    def is_like(self, other: "Start") -> bool:
        """Whether the two scenes made the same things, art aside."""
        return self.resources == other.resources and self.spawns() == other.spawns()


@dataclass(slots=True)
class Match:
    """How a scene's spawns stand to the saved ones."""

    ids: list[int]
    """The id to hand to each spawn."""
    doubted: frozenset[int | str] = frozenset()
    """The spawns and resources that chance now makes differently. The save's own stand."""
    new: frozenset[int] = frozenset()
    """The spawns that join the loaded game."""
    lost: frozenset[int] = frozenset()
    """The saved spawns that the scene no longer makes."""


def match(saved: Start, made: Start, other_seed: Start, next_id: int) -> Match:
    """Pair the spawns, or refuse where a system might be given the id of the wrong entity.

    `other_seed` is what the scene makes from another seed, which shows what it leaves to chance.
    """
    old, new, pairs = saved.spawns(), made.spawns(), dict[int, int]()
    alike, authored = set(old.values()), set(other_seed.spawns().values())
    _pair_held(saved, made, old, new, pairs)
    _pair_in_order(old, new, pairs, lambda spawn: spawn)
    # Where little is alike, this is another level rather than the same one mended.
    is_other = len(old) - len(pairs) > max(8, len(old) // 2)
    doubted = {e for e, s in new.items() if s not in alike and (is_other or s not in authored)}
    _check_held(saved, made, old, new, pairs)
    _pair_in_order(old, new, pairs, lambda spawn: spawn.kinds)
    _pair_similar(old, new, pairs, doubted)
    unsure = {
        name
        for name, shape in made.resources.items()
        if shape != saved.resources.get(name) and shape != other_seed.resources.get(name)
    }
    fresh, held = count(next_id), set(made.held.values())
    ids = {entity: pairs.get(entity) or next(fresh) for entity in new}
    joining = (e for e in new if e not in pairs and (e in held or e not in doubted))
    return Match(
        list(ids.values()),
        frozenset((*(ids[entity] for entity in doubted), *unsure)),
        frozenset(ids[entity] for entity in joining),
        frozenset(() if doubted or unsure or is_other else old.keys() - pairs.values()),
    )


def _pair_held(
    saved: Start, made: Start, old: dict[int, Spawn], new: dict[int, Spawn], pairs: dict[int, int]
) -> None:
    """A variable that held one spawn's id, and now holds another's, shows that they are one."""
    old_spawns, new_spawns = set(old.values()), set(new.values())
    both = [(now, saved.held[place]) for place, now in made.held.items() if place in saved.held]
    # A number that has stayed the same may be no id at all.
    for now, then in sorted(both, key=lambda pair: pair[0] == pair[1]):
        if now not in pairs and then in old and then not in pairs.values():
            is_edited = new[now] not in old_spawns and old[then] not in new_spawns
            is_plain = now != then or is_edited
            if new[now] == old[then] or (is_plain and _likeness(new[now], old[then])):
                pairs[now] = then


def _pair_in_order(
    old: dict[int, Spawn],
    new: dict[int, Spawn],
    pairs: dict[int, int],
    key: Callable[[Spawn], Hashable],
) -> None:
    waiting, taken = defaultdict[Hashable, deque[int]](deque), set(pairs.values())
    for entity, spawn in old.items():
        if entity not in taken:
            waiting[key(spawn)].append(entity)
    for entity, spawn in new.items():
        if entity not in pairs and waiting[key(spawn)]:
            pairs[entity] = waiting[key(spawn)].popleft()


def _pair_similar(
    old: dict[int, Spawn], new: dict[int, Spawn], pairs: dict[int, int], doubted: set[int]
) -> None:
    """Pair the spawns that have gained or lost a component."""
    waiting, taken = defaultdict[Spawn, deque[int]](deque), set(pairs.values())
    for entity, spawn in old.items():
        if entity not in taken:
            waiting[Spawn(spawn.kinds, 0)].append(entity)
    still_made = {spawn.kinds for spawn in new.values()}
    for entity, spawn in new.items():
        if entity in pairs:
            continue
        near = [other for other, left in waiting.items() if left and _likeness(spawn, other)]
        if entity in doubted:
            near = [s for s in near if s.kinds < spawn.kinds and s.kinds not in still_made]
        if near:
            pairs[entity] = waiting[max(near, key=lambda other: _likeness(spawn, other))].popleft()


def _likeness(a: Spawn, b: Spawn) -> float:
    """From 0, for unrelated archetypes, to 1."""
    share = len(a.kinds & b.kinds) / (len(a.kinds | b.kinds) or 1)
    is_nested = a.kinds <= b.kinds or b.kinds <= a.kinds
    return share if share > 0.5 or (is_nested and share > 0.3) else 0


def _check_held(
    saved: Start, made: Start, old: dict[int, Spawn], new: dict[int, Spawn], pairs: dict[int, int]
) -> None:
    """Order alone can pair a held spawn only if as many like it are left on each side."""
    taken = set(pairs.values())
    old_left = Counter(spawn.kinds for entity, spawn in old.items() if entity not in taken)
    new_left = Counter(spawn.kinds for entity, spawn in new.items() if entity not in pairs)
    for place, entity in made.held.items():
        kinds = new[entity].kinds
        is_unknown = place not in saved.held and entity not in pairs
        if is_unknown and old_left[kinds] not in (0, new_left[kinds]):
            names = ", ".join(sorted(name.partition(":")[2] for name in kinds))
            raise BadFile(
                f"{place.partition(' ')[0]} holds the id of an entity with {names}, and the scene "
                "now spawns those differently; give the new ones a component of their own"
            )
