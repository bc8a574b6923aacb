"""Moments of one world, to which it can go back in place."""

from typing import Any, NamedTuple

from engine.assets.origins import is_whole_map
from engine.core.schedule import wiring_of
from engine.core.store.population import Population
from engine.core.world import World
from engine.runtime.codec.encoder import Encoder, Unstorable
from engine.runtime.codec.names import stable_name
from engine.runtime.graph.index import Index, describe
from engine.runtime.graph.journal import Checkpoint, Journal, Untrackable
from engine.runtime.graph.layouts import UNRESTORABLE, layout_of
from engine.runtime.state.world_state import WorldState, encode_world

Hidden = tuple[tuple[Any, Any], ...]
"""Caches' classes and their `hidden_state()`, such as a physics solver's.

It bears on later ticks, so a snapshot has it, but no digest or file does.
"""


class Moment(NamedTuple):
    """A world's data, and the contents of every object in it and in its systems."""

    world: World
    state: WorldState
    checkpoint: Checkpoint
    hidden: Hidden = ()

    @classmethod
    def of(cls, world: World) -> "Moment":
        """The world as it is now."""
        world._settle()
        moment = _history_of(world).moment(world)
        caches = world._caches.items()
        hidden = [(k, c.hidden_state()) for k, c in caches if hasattr(c, "hidden_state")]
        return moment._replace(hidden=tuple(hidden)) if hidden else moment

    def restore(self) -> None:
        """Put the world back as it was."""
        world = self.world
        world._settle()
        _history_of(world).population.restore(world, self.state.entities)
        self.checkpoint.restore()
        self.state.put_into(world)
        put_hidden(world, self.hidden)


def put_hidden(world: World, hidden: Hidden) -> None:
    """Make again each cache that has a `hidden_state`, from that state."""
    for make, state in hidden:
        world._caches[make] = make(state)


def drop_hidden(world: World) -> None:
    """Keep only what a file would: each cache that has a `hidden_state` starts afresh."""
    for make in [k for k, cache in world._caches.items() if hasattr(cache, "hidden_state")]:
        del world._caches[make]


class History:
    """What makes a world's next moment quick to take. It holds every component meanwhile."""

    def __init__(self, world: World) -> None:
        self.population = Population(world)
        self._journal: Journal | None = None
        self._used = True

    def restored(self) -> None:
        """It compares every object with what it last saw, whoever has changed it."""
        self._used = True

    def references(self, kind: type, entities: list[int], components: list[Any]) -> list[int]:
        """How often it refers to each of these components, so that they can still be parked."""
        if self._journal is None:
            return []
        census, counts = self.population.census, self._journal.references(components)
        return [
            count + (census.get(entity, {}).get(kind) is part)
            for entity, part, count in zip(entities, components, counts, strict=True)
        ]

    def has_expired(self, world: World) -> bool:
        """Whether nothing has used it since this was last asked. If so, it lets go."""
        expired, self._used = not self._used, False
        if expired:
            self.population.close(world)
        return expired

    def moment(self, world: World) -> Moment:
        """The world as it is now."""
        population, journal, self._used = self.population, self._journal, True
        population.catch_up()
        state = WorldState.of(world, population.census)
        arrivals = [part for entry in population.arrivals.values() for part in entry.values()]
        population.arrivals.clear()
        queue, timers, _ = state.events
        data = [*state.resources.values(), state.random, *(e[0] for e in queue)]
        data += [timer[2] for timer in timers]
        self._journal = None
        if journal and not journal.is_overgrown:
            try:
                moment = Moment(world, state, journal.checkpoint(data + arrivals))
                self._journal = journal
                return moment
            except Untrackable:
                # It may be in something that the world no longer has.
                pass
        journal = Journal()
        data += [part for components in state.entities.values() for part in components.values()]
        try:
            checkpoint = journal.checkpoint(data, [*wiring_of(world), *world._context.wiring()])
        except Untrackable:
            raise _refusal(world, state) from None
        self._journal = journal
        return Moment(world, state, checkpoint)


def _history_of(world: World) -> History:
    if History not in world._caches:
        world._caches[History] = History(world)
    return world._caches[History]  # type: ignore[no-any-return]


class _Checker(Encoder):
    """Refuses only what a save would, which refers to a map by its file."""

    def value(self, value: Any) -> Any:
        return None if is_whole_map(value) else super().value(value)


def _refusal(world: World, state: WorldState) -> Unstorable:
    """The error that names what can't be put back."""
    try:
        encode_world(state, _Checker())
    except Unstorable as error:
        return error
    parts = (*wiring_of(world), *world._context.listeners())
    index = Index({(stable_name(part), n): part for n, part in enumerate(parts)}, copies=False)
    for node in index.nodes.values():
        if layout_of(node.kind) is UNRESTORABLE:
            return unrestorable(describe(node.root[0], node.place[1:]), node.kind)
    return Unstorable("a system holds something that changes, and can't be put back")


def unrestorable(place: str, kind: type) -> Unstorable:
    """The error for a system's variable that holds something which can't be put back."""
    error = Unstorable(f"it holds a {kind.__name__}, which can't be put back")
    error.path = [place]
    return error
