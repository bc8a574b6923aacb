"""A game's state as hashes: of the whole, and of named parts, which tell what differs."""

from collections.abc import Mapping
from hashlib import sha256

from engine.runtime.codec.digester import Digester
from engine.runtime.codec.encoder import pack
from engine.runtime.codec.names import stable_name
from engine.runtime.stage import Stage
from engine.runtime.state.stage_state import StageState
from engine.runtime.state.world_state import WorldState, encode_world

_MOST_NAMED = 6


def content_hash(value: object, digester: type[Digester] = Digester) -> bytes:
    """A hash of any value, by its content alone."""
    return _hashed(digester().value(value))


def digest(stage: Stage) -> str:
    """A hash of all the state, equal on any machine for equal games."""
    state, digester = StageState.of(stage), Digester()
    worlds = [encode_world(scene.world, digester) for scene in state.scenes]
    starts = [(stable_name(r.scene), r.resources, r.seed) for r in stage.stack]
    stored = [state.stored[kind] for kind in sorted(state.stored, key=stable_name)]
    rest = starts, state.counts, state.ticks, state.ended, stored, sorted(state.saves)
    return sha256(pack([worlds, Digester().value(rest)])).hexdigest()[:32]


def stage_parts(stage: Stage, digester: type[Digester] = Digester) -> dict[str, bytes]:
    """A hash of each component type, resource and other part of all the state, by its name."""
    parts = {}
    for depth, scene in enumerate(reversed(StageState.of(stage).scenes)):
        where = f" (in {scene.running.world.scene}, {depth} down)" if depth else ""
        for name, tree in _world_parts(scene.world, digester()).items():
            parts[name + where] = _hashed(tree)
    starts = [(stable_name(r.scene), r.resources, r.seed) for r in stage.stack]
    counts = stage.ticks, stage.entered, stage.fade, stage.fade_left, stage.ended
    parts["the scene stack"] = content_hash((starts, counts), digester)
    parts["the save slots"] = content_hash(sorted(stage.host.saves), digester)
    for kind, value in stage.host.stored.items():
        parts[f"stored {kind.__qualname__}"] = content_hash(value, digester)
    return parts


def differing(ours: Mapping[str, bytes], theirs: Mapping[str, bytes]) -> str:
    """The names of the parts that differ, for a message."""
    names = [name for name in {**ours, **theirs} if ours.get(name) != theirs.get(name)]
    rest = len(names) - _MOST_NAMED
    listed = ", ".join(" ".join(name.split())[:80] for name in names[:_MOST_NAMED])
    return (listed or "the state") + (f" and {rest} more" if rest > 0 else "")


def _world_parts(world: WorldState, digester: Digester) -> dict[str, object]:
    tree = encode_world(world, digester)
    parts = {name.partition(":")[2]: rest for name, *rest in tree.pop("components")}
    kinds = sorted(world.resources, key=stable_name)
    for kind, resource in zip(kinds, tree.pop("resources"), strict=True):
        parts[f"resource {kind.__qualname__}"] = resource
    return parts | {f"the world's {name}": part for name, part in tree.items()}


def _hashed(tree: object) -> bytes:
    return sha256(pack(tree)).digest()[:8]
