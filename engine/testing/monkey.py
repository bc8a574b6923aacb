"""A player who presses everything, to find the crashes that nobody thought to test for."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random

from engine.core.checks import whole_seed
from engine.core.command_queue import Scene
from engine.core.controls import KEYS
from engine.core.input import Input
from engine.runtime.controls import Controls
from engine.runtime.game import Game
from engine.runtime.seats import seated
from engine.runtime.simulation import Simulation

_TYPED = (*"aeiostzAQ019 -_'.é字\b\b\b\n", "hello", "x" * 40)
_UNBOUND = tuple(sorted(KEYS))
# Changes of key per tick. Some faults need a frantic player, and others a patient one.
_TEMPERS = (0.0, 0.05, 0.15, 0.15, 0.5)
_HOLDS = (0, 0, 1, 3, 6, 12, 30, 90)
# A paused game tests little.
_PAUSE_WEIGHT = 0.1


def run_monkey(
    game: Game,
    seeds: Iterable[int] = (0, 1, 2),
    ticks: int = 1200,
    *,
    scene: Scene | None = None,
    resources: Iterable[object] = (),
    check: Callable[[Simulation], object] | None = None,
) -> None:
    """Play `ticks` of random input for each seed, starting the game again whenever it quits.

    `check(sim)` runs after every tick, and may assert what must always hold. Any exception is
    raised as the cause of an `AssertionError` that gives the seed and the tick.
    """
    __tracebackhide__ = True
    resources = tuple(resources)
    for seed in seeds:
        sim = game.simulate(seed, scene, resources=resources)
        for tick, given in enumerate(islice(random_inputs(game, seed), ticks), 1):
            if sim.ended:
                sim = game.simulate(seed, scene, resources=resources)
            name = sim.world.scene
            try:
                sim.advance(given)
                if check:
                    check(sim)
            except Exception as error:
                raise AssertionError(
                    f"The monkey broke {game.title} with seed {seed} on tick {tick}, in the scene "
                    f"{name}: {error!r}. Repeat it with seeds=[{seed}], ticks={tick}."
                ) from error


def random_inputs(game: Game, seed: int = 0) -> Iterator[Input]:
    """Endless input for `sim.advance`: held keys, taps, sticks, the mouse, its wheel and text.

    Every seat gets its own. It depends only on the seed and the game's actions, size and players.
    """
    seed = whole_seed(seed)
    others = (Random(f"{seed} {player}") for player in range(1, game.players))
    players = [_one_players(game, random) for random in (Random(seed), *others)]
    return map(seated, zip(*players, strict=True))


def _one_players(game: Game, random: Random) -> Iterator[Input]:
    controls = Controls(game.actions)
    actions = [action for action in sorted(game.actions) if game.actions[action]]
    weights = [_PAUSE_WEIGHT if action == "pause" else 1 for action in actions]
    release_at: dict[str, int] = {}
    tick, temper = 0, 0.15

    def press(control: str, ticks: int) -> None:
        analogue = any(part in control for part in ("stick_", "aim_", "trigger"))
        controls.control(control, random.uniform(0.2, 1) if analogue else 1)
        release_at[control] = tick + ticks

    while True:
        tick += 1
        if tick % 120 == 0:
            temper = random.choice(_TEMPERS)
        while actions and random.random() < temper:
            [action] = random.choices(actions, weights)
            press(random.choice(game.actions[action]), random.choice(_HOLDS))
        if random.random() < temper / 10:
            press(random.choice(_UNBOUND), 0)
        if random.random() < temper / 5:
            controls.type(random.choice(_TYPED))
        if random.random() < temper / 10:
            controls.pending.wheel = clicks = random.choice((-3, -1, -0.25, 0.25, 1, 3))
            press("wheel:up" if clicks > 0 else "wheel:down", 0)
        if random.random() < temper:
            controls.pending.mouse = _moved(controls.pending.mouse, game.size, random)
        for control in [control for control, due in release_at.items() if due <= tick]:
            controls.control(control, 0)
            del release_at[control]
        yield controls.next_input()


def _moved(mouse: tuple[int, int], size: tuple[int, int], random: Random) -> tuple[int, int]:
    """A nudge or a jump, which may end a little outside the picture, as in a letterbox."""
    if random.random() < 0.7:
        return mouse[0] + random.randint(-4, 4), mouse[1] + random.randint(-4, 4)
    return random.randint(-8, size[0] + 8), random.randint(-8, size[1] + 8)
