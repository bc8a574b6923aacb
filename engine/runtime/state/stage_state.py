"""A whole game's state through the codec: the digest, snapshots and saves."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import sha256
from inspect import isfunction
from typing import Any

from engine.core.command_queue import Scene
from engine.core.commands import Host
from engine.core.schedule import wiring_of
from engine.core.world import World
from engine.runtime.codec.decoder import Decoder
from engine.runtime.codec.encoder import Digester, Encoder, pack
from engine.runtime.codec.names import stable_name
from engine.runtime.stage import Running, Stage, kept_in, start_scene
from engine.runtime.state.world_state import WorldData, decode_world, encode_world


def encode_scenes(stage: Stage, encoder: Encoder) -> dict[str, Any]:
    """The part of the state that a save holds."""
    stack = []
    for running in stage.stack:
        encoder.begin_world({})
        start = [encoder.thing(running.scene), encoder.value(running.resources), running.seed]
        stack.append([*start, encode_world(running.world, encoder)])
    encoder.begin_world({})
    counts = stage.seed, stage.entered, stage.fade, stage.fade_left
    return {"stack": stack, "counts": encoder.value(counts)}


def encode_stage(stage: Stage, encoder: Encoder) -> dict[str, Any]:
    """All the state: the scenes, and what lasts from one run to the next."""
    stored = stage.host.stored
    return {
        "scenes": encode_scenes(stage, encoder),
        "ticks": stage.ticks,
        "ended": stage.ended,
        "stored": [encoder.value(stored[kind]) for kind in sorted(stored, key=stable_name)],
        "saves": sorted(stage.host.saves),
    }


def digest(stage: Stage) -> str:
    """A hash of all the state, equal on any machine for equal games."""
    return sha256(pack(encode_stage(stage, Digester()))).hexdigest()[:32]


@dataclass(slots=True)
class Scenes:
    """Decoded scenes, not yet on a stage."""

    stack: list[tuple[Scene, tuple[object, ...], int, WorldData]]
    counts: tuple[int, int, int, int]

    @classmethod
    def decode(cls, tree: dict[str, Any], decoder: Decoder) -> "Scenes":
        """The scenes that `encode_scenes` took."""
        stack = [
            (decoder.things[scene], decoder.value(given), int(seed), decode_world(world, decoder))
            for scene, given, seed, world in tree["stack"]
        ]
        if not stack or any(isinstance(s[0], type) or not callable(s[0]) for s in stack):
            raise ValueError("it has no scene")
        seed, entered, fade, fade_left = map(int, decoder.value(tree["counts"]))
        return cls(stack, (seed, entered, fade, fade_left))

    def wired(self, host: Host, running_now: Iterable[Running] = ()) -> list[Running]:
        """Give each scene's data the scene's systems and handlers.

        A scene is run again for them, unless it is running now and they can be shared.
        """
        stack, twins = [], {(twin.scene, twin.seed): twin for twin in running_now}
        for scene, resources, seed, data in self.stack:
            # What a scene plays, emits or stores as it starts has happened once already.
            blank = Host()
            quiet = replace(
                host, stored=dict(host.stored), recent=blank.recent, sounds=blank.sounds
            )
            twin = twins.get((scene, seed))
            if twin and _can_lend_wiring(twin, resources, host):
                running = Running(scene, resources, seed, _wired_like(twin.world), twin.kept)
            else:
                running = start_scene(scene, resources, seed, quiet)
            running.world._host = host
            data.put_into(running.world)
            stack.append(running)
        return stack

    def put_on(self, stage: Stage, stack: list[Running]) -> None:
        """Make the result of `wired` the stage's stack."""
        stage.stack, stage.leaving, stage.ticked = stack, [], None
        stage.seed, stage.entered, stage.fade, stage.fade_left = self.counts


def _can_lend_wiring(twin: Running, resources: tuple[object, ...], host: Host) -> bool:
    """Whether the scene started alike, and none of its systems and handlers can hold anything."""
    world, then, now = twin.world, (twin.resources, twin.kept), (resources, kept_in(host))
    return (
        not world._context.has_wiring()
        and all(hasattr(part, "drives") or _is_bare(part) for part in wiring_of(world))
        and pack(Digester().value(then)) == pack(Digester().value(now))
    )


def _is_bare(part: object) -> bool:
    return isfunction(part) and not (part.__closure__ or part.__defaults__ or part.__kwdefaults__)


def _wired_like(twin: World) -> World:
    world = World()
    world.scene, world._wired = twin.scene, True
    world._schedule.add(twin._schedule.listed)
    world._bus.handlers = {kind: list(pairs) for kind, pairs in twin._bus.handlers.items()}
    return world
