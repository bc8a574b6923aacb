"""One run of a game under an agent: its simulation, its inputs so far, and the other seats."""

from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from engine.core.input import Input
from engine.runtime.bots import Bots
from engine.runtime.controls import Controls
from engine.runtime.definition import Bot, GameDefinition
from engine.runtime.seats import seated
from engine.runtime.simulation import Simulation

if TYPE_CHECKING:
    from engine.runtime.progress.snapshot import Snapshot

Trail = tuple[Any, list[Input]] | None
"""The trail before the latest step, and that step's inputs. Clones share their past."""


def inputs_of(trail: Trail) -> Iterator[Input]:
    """Every tick's input, from the first."""
    steps = []
    while trail:
        trail, inputs = trail
        steps.append(inputs)
    return (given for inputs in reversed(steps) for given in inputs)


class Opponents:
    """The seats that the agent doesn't play. A bot plays those that it can, and the rest idle."""

    def __init__(self, game: GameDefinition, player: int, bot: Bot | type | None) -> None:
        game = copy(game)
        game.bot = bot or game.bot
        self._player, self._bots = player, Bots(game) if game.bot else None
        self._controls = [Controls(game.actions) for _ in range(game.players)]
        seats = range(game.players) if bot else self._bots.seats if self._bots else ()
        self._played = [seat for seat in seats if seat != player]

    def around(self, sim: Simulation, agent: Input) -> Input:
        """The whole input for the next tick, with the agent's in its seat."""
        if self._bots:
            for seat in self._played:
                self._bots.steer(sim.world, seat, self._controls[seat])
        inputs = [controls.next_input() for controls in self._controls]
        inputs[self._player] = agent
        return seated(inputs)


@dataclass(slots=True)
class Standing:
    """All of an episode that is outside its simulation."""

    seed: int
    opponents: Opponents | None
    score: float = 0
    down: tuple[str, ...] = ()
    """The actions that the agent holds."""
    over: bool = False
    trail: Trail = None
    covered: float = 0
    """The score of a scene under an overlay that scores 0."""

    def copy(self) -> "Standing":
        """One that goes on separately."""
        return replace(self, opponents=self.opponents and deepcopy(self.opponents))


class Clone:
    """A moment of an episode, from `GameEnv.clone_state`. It never changes, and it pickles."""

    __slots__ = ("_home", "_progress", "_snapshot")

    def __init__(
        self,
        snapshot: "Snapshot",
        progress: Standing,
        home: tuple[object, Simulation] | None = None,
    ) -> None:
        self._snapshot, self._progress, self._home = snapshot, progress, home

    def __reduce__(self) -> tuple[Any, ...]:
        # A trail is nested too deeply for pickle.
        trail = None, [*inputs_of(self._progress.trail)]
        return Clone, (self._snapshot, replace(self._progress, trail=trail))

    def __deepcopy__(self, memo: object) -> "Clone":
        return self

    def resume(
        self, owner: object, start: Callable[[int], Simulation]
    ) -> tuple[Simulation, Standing]:
        """A simulation at this moment: for the environment that made it, the very same one."""
        is_home = self._home and self._home[0] is owner
        sim = self._home[1] if self._home and is_home else start(self._progress.seed)
        sim.restore(self._snapshot)
        return sim, self._progress.copy()
