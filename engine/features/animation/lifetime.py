"""Entities that go by themselves after a time."""

from dataclasses import dataclass, field

from engine.core.checks import check_instance
from engine.core.schedule import drives
from engine.core.ticks import to_ticks
from engine.core.world import World


@dataclass(slots=True)
class Lifetime:
    """Despawns its entity after that many seconds, and then emits `event` if there is one.

    To change the time, give the entity a new Lifetime.
    """

    seconds: float
    event: object = None
    channel: str | None = None
    ticks_left: int = field(init=False)

    def __post_init__(self) -> None:
        self.ticks_left = to_ticks(self.seconds)
        if self.event is not None:
            check_instance(self.event, "an event")

    @property
    def remaining(self) -> float:
        """The share of its time that is left, from 1 down to 0."""
        return self.ticks_left / to_ticks(self.seconds)


@drives(Lifetime, phase="late", order=10, moves=False)
def expire(world: World) -> None:
    """Count every Lifetime down by a tick, and despawn the entities whose time is up."""
    for entity, lifetime in world.query(Lifetime):
        lifetime.ticks_left -= 1
        if lifetime.ticks_left <= 0:
            world.despawn(entity)
            if lifetime.event is not None:
                world.emit(lifetime.event, lifetime.channel)
