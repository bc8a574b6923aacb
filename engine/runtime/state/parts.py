"""A game's state as named hashes, which tell what differs between two runs."""

from collections.abc import Mapping
from hashlib import sha256

from engine.runtime.codec.encoder import Digester, pack
from engine.runtime.codec.names import stable_name
from engine.runtime.stage import Stage
from engine.runtime.state.world_state import digest_parts

_MOST_NAMED = 6


def content_hash(value: object) -> bytes:
    """A hash of any value, by its content alone."""
    return sha256(pack(Digester().value(value))).digest()[:8]


def stage_parts(stage: Stage) -> dict[str, bytes]:
    """A hash of each component type, resource and other part of all the state, by its name."""
    parts = {}
    for depth, running in enumerate(reversed(stage.stack)):
        where = f" (in {running.world.scene}, {depth} down)" if depth else ""
        for name, hashed in digest_parts(running.world).items():
            parts[name + where] = bytes.fromhex(hashed)
    starts = [(stable_name(r.scene), r.resources, r.seed) for r in stage.stack]
    counts = stage.ticks, stage.entered, stage.fade, stage.fade_left, stage.ended
    parts["the scene stack"] = content_hash((starts, counts))
    parts["the save slots"] = content_hash(sorted(stage.host.saves))
    for kind, value in stage.host.stored.items():
        parts[f"stored {kind.__qualname__}"] = content_hash(value)
    return parts


def differing(ours: Mapping[str, bytes], theirs: Mapping[str, bytes]) -> str:
    """The names of the parts that differ, for a message."""
    names = [name for name in {**ours, **theirs} if ours.get(name) != theirs.get(name)]
    rest = len(names) - _MOST_NAMED
    listed = ", ".join(" ".join(name.split())[:80] for name in names[:_MOST_NAMED])
    return (listed or "the state") + (f" and {rest} more" if rest > 0 else "")
