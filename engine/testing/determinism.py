"""Checks that a game gives the same run every time, and through a snapshot."""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from engine.core.command_queue import Scene
from engine.core.errors import BadValue
from engine.core.input import Input
from engine.core.world import World
from engine.runtime.game import Game
from engine.runtime.simulation import Simulation
from engine.runtime.state.parts import differing, stage_parts
from engine.testing.monkey import random_inputs

# A prime, so that it doesn't keep in step with a game's own rhythms.
_RESTORE_EVERY = 53
_TWICE = (
    "differs between two runs with the same seed and inputs",
    "Take chance from world.random and time from world.tick, keep no state in globals, "
    "and don't depend on the order of a set.",
)
_RESTORED = (
    "differs once it has been through a snapshot",
    "Keep state in components, resources or the systems themselves, and none in globals.",
)


class _Moment(NamedTuple):
    tick: int
    place: str
    parts: dict[str, bytes]


_Run = Callable[[Container[int]], Iterator[_Moment]]
"""Plays the game. In the ticks that it is given, there is a moment after every system."""


def check_determinism(
    game: Game,
    seed: int = 0,
    ticks: int = 600,
    *,
    scene: Scene | None = None,
    resources: Iterable[object] = (),
    bot: bool = False,
    inputs: Iterable[Input] | None = None,
) -> None:
    """Run the game twice, and again through snapshots, and fail if any tick's state differs.

    The `AssertionError` names the first tick, system and component that differ. The input is
    random, unless it is the game's `bot` or the given `inputs`. A game that can't be snapshotted
    raises the error that names the field.
    """
    __tracebackhide__ = True
    if bot and inputs is not None:
        raise BadValue("check_determinism takes bot=True or inputs, but not both.")
    resources = tuple(resources)

    def begin() -> Simulation:
        return game.simulate(seed, scene, resources=resources)

    if bot:
        inputs = _bots_inputs(begin(), ticks)
    given = list(islice(random_inputs(game, seed) if inputs is None else inputs, ticks))

    def plain(traced: Container[int]) -> Iterator[_Moment]:
        return _moments(begin, given, traced, restoring=False)

    def restored(traced: Container[int]) -> Iterator[_Moment]:
        return _moments(begin, given, traced, restoring=True)

    reference = list(plain(()))
    for run, (fault, cure) in ((plain, _TWICE), (restored, _RESTORED)):
        if rough := _first_difference(reference, run(())):
            ours, theirs = _with_system(plain, run, rough[0].tick, len(given)) or rough
            raise AssertionError(
                f"{game.title} {fault}: first on tick {ours.tick}, {ours.place}, "
                f"in {differing(ours.parts, theirs.parts)}. {cure}"
            )


def _bots_inputs(sim: Simulation, ticks: int) -> list[Input]:
    inputs: list[Input] = []
    sim.observers.append(lambda _, given: inputs.append(given))
    sim.autoplay(ticks)
    return inputs


def _with_system(plain: _Run, other: _Run, tick: int, ticks: int) -> tuple[_Moment, _Moment] | None:
    """Find a difference again, looking after each system. That is too slow to do always."""
    found = _first_difference(plain({tick}), other({tick}))
    if found and found[0].tick == tick:
        return found
    # Chance needn't strike on the same tick twice.
    everywhere = range(ticks + 1)
    return _first_difference(plain(everywhere), other(everywhere))


def _first_difference(
    ours: Iterable[_Moment], theirs: Iterable[_Moment]
) -> tuple[_Moment, _Moment] | None:
    # A run that ends early differs in "the scene stack" as it ends.
    pairs = zip(ours, theirs, strict=False)
    return next(((a, b) for a, b in pairs if a.parts != b.parts), None)


def _moments(
    begin: Callable[[], Simulation], inputs: list[Input], traced: Container[int], restoring: bool
) -> Iterator[_Moment]:
    sim, within = begin(), list[_Moment]()

    def after_system(world: World, name: str) -> None:
        if world is sim.world:
            place = "after the timers' handlers" if name == "timers" else f"after the system {name}"
            within.append(_Moment(sim.ticks, place, stage_parts(sim.stage)))

    yield _Moment(0, f"in the scene {sim.world.scene}", stage_parts(sim.stage))
    for tick, given in enumerate(inputs, 1):
        if restoring and tick % _RESTORE_EVERY == 2:
            snapshot, sim = sim.snapshot(), begin()
            sim.restore(snapshot)
        world = sim.world
        sim.stage.host.after_system = after_system if tick in traced else None
        sim.advance(given)
        yield from within
        within.clear()
        place = "at its end" if sim.world is world else f"on entering the scene {sim.world.scene}"
        yield _Moment(tick, place, stage_parts(sim.stage))
        if sim.ended:
            return
