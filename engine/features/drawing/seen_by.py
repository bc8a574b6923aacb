"""Each online player's own camera and HUD. Every machine has them all, and draws only its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from engine.core.rect import Rect
from engine.core.world import World
from engine.features.drawing.camera import Camera


@dataclass(frozen=True, slots=True)
class SeenBy:
    """Online, only this player's machine shows the entity's Camera, Sprite, Text, Light or Swarm.

    A screen that the players share shows everyone's, or the first's if their cameras have one pane.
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
    if SeenBy not in world._kinds or (player := _viewer(world)) is None:
        return []
    return [entity for entity, seen in world.query(SeenBy) if seen.player != player]


def _viewer(world: World) -> int | None:
    """The player whose view is drawn, or None for everyone's."""
    if (player := world._host.local_player) is not None:
        return player
    # Views that were laid out for a screen each would be drawn through one another.
    owners: dict[Rect, set[int]] = {}
    for _, camera, seen in world.query(Camera, SeenBy):
        owners.setdefault(camera.pane, set()).add(seen.player)
    return min((min(players) for players in owners.values() if len(players) > 1), default=None)
