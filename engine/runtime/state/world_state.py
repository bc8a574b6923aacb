"""One world's data, and its form in the codec. Components go column by column, which is quick."""

from collections import defaultdict
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from engine.core.errors import BadValue
from engine.core.input import Input
from engine.core.store.population import Census
from engine.core.world import World
from engine.features.drawing.shapes import DrawList
from engine.runtime.codec.decoder import Decoder
from engine.runtime.codec.encoder import Encoder, Unstorable
from engine.runtime.codec.names import stable_name
from engine.runtime.codec.stored_forms import is_record


class WorldState(NamedTuple):
    """All of a world's data but what is inside its components and resources."""

    entities: Census
    next_id: int
    tick: int
    resources: dict[type, Any]
    events: tuple[tuple[Any, ...], tuple[Any, ...], int]
    """The queue, the timers, and how many timers have been set."""
    random: Random
    input: Input
    loops: tuple[Any, ...]
    drawn: tuple[tuple[Any, ...], ...] | None
    """The shapes of its latest tick. They decide nothing, but a paused scene still shows them."""

    @classmethod
    def of(cls, world: World, census: Census | None = None) -> "WorldState":
        """The state of a world that has settled. Without a census, it is valid only for now."""
        bus, shapes = world._bus, world._caches.get(DrawList)
        drawn = None
        if shapes and shapes.marks and shapes.tick == world.tick:
            drawn = tuple(shapes.marks), tuple(shapes.extras), tuple(shapes.fleeting)
        return cls(
            world._entities if census is None else census,
            world._context.next_id,
            world.tick,
            world._resources.copy(),
            (tuple(bus.queue), bus.waiting(), bus.timers_set),
            world.random,
            world.input,
            tuple(world._loops.items()),
            drawn,
        )

    def put_into(self, world: World) -> None:
        """Give a world all of this but the entities, and drop what it derived from other data."""
        bus, caches = world._bus, world._caches
        world._context.next_id = self.next_id
        world.tick, world.random, world.input = self.tick, self.random, self.input
        queue, timers, bus.timers_set = self.events
        bus.set_waiting(timers)
        for held, wanted in ((world._resources, self.resources), (world._loops, self.loops)):
            held.clear()
            held.update(wanted)
        bus.queue.clear()
        bus.queue.extend(queue)
        world._commands.clear()
        world._schedule.epoch += 1
        for key, cached in list(caches.items()):
            if hasattr(cached, "restored"):
                cached.restored()
            else:
                del caches[key]
        if self.drawn:
            shapes = world.cache(DrawList)
            shapes.marks, shapes.extras, *fleeting = map(list, self.drawn)
            shapes.tick, shapes.fleeting = self.tick, fleeting[0] if fleeting else []


def encode_world(
    state: WorldState, encoder: Encoder, in_columns: Callable[[type], bool] = is_record
) -> dict[str, Any]:
    """The tree of a world's data, without its shapes."""
    holders: dict[type, list[int]] = defaultdict(list)
    for entity, components in state.entities.items():
        for kind in components:
            holders[kind].append(entity)
    held = {k: [state.entities[e][k] for e in holders[k]] for k in sorted(holders, key=stable_name)}
    # Assets, enums and esper's type aliases have no one list of fields.
    tabular = {k: c for k, c in held.items() if in_columns(k) and set(map(type, c)) == {k}}
    encoder.begin_world(dict(tabular))
    columns = []
    for kind, column in held.items():
        if kind in tabular:
            encoded = encoder.columns(kind, column)
        else:
            encoded = naming(f"The component {kind.__name__}", encoder.column, column)
        columns.append([encoder.thing(kind), kind in tabular, holders[kind], encoded])
    resources = [
        naming(f"The resource {kind.__name__}", encoder.value, state.resources[kind])
        for kind in sorted(state.resources, key=stable_name)
    ]
    return {
        "tick": state.tick,
        "entities": [state.next_id, list(state.entities)],
        "components": columns,
        "resources": resources,
        "events": naming("A pending event", encoder.value, state.events),
        "random": encoder.value(state.random),
        "input": encoder.value(state.input.with_actions(None)),
        "loops": encoder.value(state.loops),
    }


def naming(place: str, encode: Callable[[Any], Any], value: Any) -> Any:
    """Encode a value. If it can't be stored and no field is to blame, the error names the place."""
    try:
        return encode(value)
    except Unstorable as error:
        error.path = error.path or [place]
        raise


def decode_world(tree: dict[str, Any], decoder: Decoder) -> WorldState:
    """The data that `encode_world` took. The decoder is asked for each component to fill."""
    next_id, ids = tree["entities"]
    entities: Census = {entity: {} for entity in sorted(ids)}
    if ids and not (min(ids) > 0 and max(ids) < next_id < 2**62):
        raise BadValue("its entities are out of order")
    # All components exist before any is filled, since one may hold another.
    decoder.components = {
        index: decoder.blank_components(index, holders)
        for index, tabular, holders, _ in tree["components"]
        if tabular
    }
    for index, tabular, holders, encoded in tree["components"]:
        kind = decoder.things[index]
        if tabular:
            decoder.fill(index, decoder.components[index], encoded)
        column = decoder.components[index] if tabular else decoder.column(encoded)
        for entity, component in zip(holders, column, strict=True):
            entities[entity][kind] = component
    resources = {type(r): r for r in map(decoder.resource, tree["resources"])}
    events, random, given, loops = (
        decoder.value(tree[part]) for part in ("events", "random", "input", "loops")
    )
    drawn = decoder.value(tree.get("drawn"))
    tick = int(tree["tick"])
    return WorldState(entities, int(next_id), tick, resources, events, random, given, loops, drawn)
