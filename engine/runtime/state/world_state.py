"""One world's data through the codec. Components go column by column, which is what is quick."""

from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from hashlib import sha256
from inspect import isfunction
from random import Random
from typing import Any

from engine.core.checks import can_be_shared
from engine.core.errors import BadValue
from engine.core.schedule import wiring_of
from engine.core.world import World
from engine.runtime.codec.decoder import Decoder
from engine.runtime.codec.encoder import Digester, Encoder, Unstorable, pack
from engine.runtime.codec.names import stable_name


def encode_world(world: World, encoder: Encoder) -> dict[str, Any]:
    """The tree of all of a world's data. Its systems and handlers are not data."""
    world._settle()
    entities, members = world._context.entities, world._context.members
    kinds: list[type] = sorted(members, key=stable_name)
    holders = {kind: sorted(members[kind]) for kind in kinds}
    held = {kind: [entities[e][kind] for e in ids] for kind, ids in holders.items() if ids}
    # Assets, enums and esper's type aliases have no one list of fields.
    tabular = {k: c for k, c in held.items() if is_dataclass(k) and set(map(type, c)) == {k}}
    encoder.begin_world(dict(tabular))
    components = []
    for kind, column in held.items():
        if kind in tabular:
            encoded = encoder.columns(kind, column)
        else:
            encoded = _naming(f"The component {kind.__name__}", encoder.column, column)
        components.append([encoder.thing(kind), kind in tabular, holders[kind], encoded])
    resources = [
        _naming(f"The resource {kind.__name__}", encoder.value, world._resources[kind])
        for kind in sorted(world._resources, key=stable_name)
    ]
    events = tuple(world._bus.queue), tuple(sorted(world._bus.timers)), world._bus.timers_set
    return {
        "tick": world.tick,
        "entities": [world._context.next_id, list(entities)],
        "components": components,
        "resources": resources,
        "events": _naming("A pending event", encoder.value, events),
        "random": encoder.value(world.random),
        "input": encoder.value(world.input.with_actions(None)),
        "loops": encoder.value(tuple(world._loops.items())),
    }


def _naming(place: str, encode: Any, value: Any) -> Any:
    try:
        return encode(value)
    except Unstorable as error:
        error.path = error.path or [place]
        raise


@dataclass(slots=True)
class WorldData:
    """A world's data, decoded and not yet in any world."""

    tick: int
    next_id: int
    entities: dict[int, dict[type, Any]]
    members: dict[type, set[int]]
    resources: list[Any]
    events: Any
    random: Random
    input: Any
    loops: Any

    def put_into(self, world: World) -> None:
        """Replace all that the world holds."""
        world._settle()
        resources = {type(resource): resource for resource in self.resources}
        self._redirect_closures(world, resources)
        world._replace_entities(self.entities, self.members, self.next_id)
        world.tick, world.random, world._loops = self.tick, self.random, dict(self.loops)
        world._resources = resources
        world.input = self.input.with_actions(world._host.actions)
        queue, timers, world._bus.timers_set = self.events
        world._bus.timers = list(timers)
        world._bus.queue.clear()
        world._bus.queue.extend(queue)
        world._commands.clear()
        world._caches.clear()

    def _redirect_closures(self, world: World, resources: dict[type, Any]) -> None:
        """A system defined inside its scene may hold that scene's data. Give it the restored."""
        functions = wiring_of(world)
        for function in functions:
            for cell in getattr(function, "__closure__", None) or ():
                # A cell is empty if the scene never assigned its variable.
                with suppress(ValueError):
                    held = cell.cell_contents
                    cell.cell_contents = self._successor(held, world, resources)
                    if isfunction(held) and held not in functions:
                        functions.append(held)

    def _successor(self, held: object, world: World, resources: dict[type, Any]) -> object:
        kind = held.__class__
        if _is_constant(held):
            return held
        if held is world.random:
            return self.random
        if world._resources.get(kind) is held:
            return resources.get(kind, held)
        for entity in sorted(world._context.members.get(kind, ())):
            if world.find(entity, kind) is held:
                return self.entities.get(entity, {}).get(kind, held)
        return held


def _is_constant(value: object) -> bool:
    """Whether it can't change, even within. The world may since have replaced it with another."""
    try:
        return can_be_shared(type(value)) and hash(value) != object.__hash__(value)
    except TypeError:
        return False


def decode_world(tree: dict[str, Any], decoder: Decoder) -> WorldData:
    """The data that `encode_world` took."""
    next_id, ids = tree["entities"]
    entities: dict[int, dict[type, Any]] = {entity: {} for entity in ids}
    if ids and not 0 < ids[0] <= ids[-1] < next_id:
        raise BadValue("its entities are out of order")
    # All components exist before any is filled, since one may hold another.
    decoder.components = {
        index: decoder.blanks(index, len(holders))
        for index, tabular, holders, _ in tree["components"]
        if tabular
    }
    members = {}
    for index, tabular, holders, encoded in tree["components"]:
        kind = decoder.things[index]
        if tabular:
            decoder.fill(index, decoder.components[index], encoded)
        column = decoder.components[index] if tabular else decoder.column(encoded)
        for entity, component in zip(holders, column, strict=True):
            entities[entity][kind] = component
        members[kind] = set(holders)
    resources = [decoder.value(resource) for resource in tree["resources"]]
    rest = [decoder.value(tree[part]) for part in ("events", "random", "input", "loops")]
    return WorldData(int(tree["tick"]), int(next_id), entities, members, resources, *rest)


def digest_parts(world: World) -> dict[str, str]:
    """A hash of each component type, resource and other part of a world, by its name."""
    tree = encode_world(world, Digester())
    parts = {name.partition(":")[2]: rest for name, *rest in tree.pop("components")}
    kinds = sorted(world._resources, key=stable_name)
    for kind, resource in zip(kinds, tree.pop("resources"), strict=True):
        parts[f"resource {kind.__qualname__}"] = resource
    parts |= {f"the world's {name}": part for name, part in tree.items()}
    return {name: sha256(pack(part)).hexdigest()[:16] for name, part in parts.items()}
