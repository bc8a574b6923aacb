"""A whole game's state: its scenes, and what lasts from one run to the next."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engine.runtime.stage import Running, Stage
from engine.runtime.state.world_state import WorldState


class SceneState(NamedTuple):
    """A scene on the stack, and its world's data."""

    running: Running
    world: WorldState
    view: Callable[[Any], Any] | None = None
    """Gives an object as it was at the time, if that is not now."""


class StageState(NamedTuple):
    """All of a game's state."""

    scenes: Sequence[SceneState]
    counts: tuple[int, int, int, int]
    """The game's seed, how many scenes it has entered, and a fade's length and remainder."""
    ticks: int
    ended: bool
    stored: dict[type, Any]
    saves: dict[str, bytes]

    @classmethod
    def of(cls, stage: Stage, scenes: Sequence[SceneState] | None = None) -> "StageState":
        """The state of a stage. Without its scenes' states, it lasts only until the next tick."""
        if scenes is None:
            for running in stage.stack:
                running.world._settle()
            scenes = [SceneState(running, WorldState.of(running.world)) for running in stage.stack]
        counts, host = (stage.seed, stage.entered, stage.fade, stage.fade_left), stage.host
        return cls(scenes, counts, stage.ticks, stage.ended, host.stored.copy(), host.saves.copy())

    def put_on(self, stage: Stage) -> None:
        """Give a stage these scenes, whose worlds must hold their data already, and all else."""
        host = stage.host
        stage.begin_with([scene.running for scene in self.scenes], self.counts)
        stage.ticks, stage.ended = self.ticks, self.ended
        host.stored, host.saves = self.stored.copy(), self.saves.copy()
        host.recent.clear()
        host.sounds.clear()
        if host.restored_to is None or self.ticks < host.restored_to:
            host.restored_to = self.ticks
