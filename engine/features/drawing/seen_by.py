"""Each online player's own camera and HUD. Every machine has them all, and draws only its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from engine.core.world import World
from engine.features.drawing.camera import Camera


@dataclass(frozen=True, slots=True)
class SeenBy:
    """Online, only this player's machine shows the entity's Camera, Sprite, Text, Light or Swarm.

    On a machine that the players share, it changes nothing.
    """

    player: int


def own_cameras(world: World) -> Sequence[tuple[int, Camera]]:
    """The cameras that this machine shows."""
    rows, others = world.query(Camera), _of_others(world)
    return [row for row in rows if row[0] not in others] if others else rows


@contextmanager
def own_view(world: World) -> Iterator[None]:
    """Hide what only other players see, and leave the state as it was."""
    hidden = [
        part
        for entity in _of_others(world)
        for part in world._entities[entity].values()
        if getattr(part, "visible", None) is True
    ]
    for part in hidden:
        part.visible = False
    try:
        yield
    finally:
        for part in hidden:
            part.visible = True


def _of_others(world: World) -> list[int]:
    if (player := world._host.local_player) is None:
        return []
    return [entity for entity, seen in world.query(SeenBy) if seen.player != player]
