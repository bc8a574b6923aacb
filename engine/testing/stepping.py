"""Stepping a game in a test: through scripted input, or until something is true."""

import inspect
import re
from collections.abc import Callable

from engine.core.errors import BadType, BadValue
from engine.core.input import unknown_action
from engine.core.world import World
from engine.runtime.simulation import Simulation

_STEP = re.compile(r"(?P<actions>[^:]+)(:(?P<ticks>[1-9][0-9]*))?")
_SEAT = re.compile(r"([0-9])\.(.+)")


def play_script(sim: Simulation, script: str) -> None:
    """Play steps such as `"action right:30 right+up:10 -:60"`.

    `1.left` is the action of player 1, counting from 0.
    A name alone is a tap, and takes one tick. `:30` holds it for 30 ticks, `+` joins actions and
    `-` is none. All are let go at the end. A script with a mistake in it runs no tick.
    """
    if not isinstance(sim, Simulation):
        raise BadType("play_script takes a Simulation. For a World, assign world.input instead.")
    held: list[tuple[int, str]] = []
    for actions, ticks in [_parse(word, sim) for word in script.split()]:
        for player, action in held:
            if (player, action) not in actions:
                sim.release(action, player=player)
        for player, action in actions:
            (sim.hold if ticks else sim.tap)(action, player=player)
        held = actions if ticks else []
        sim.step(ticks or 1)
    for player, action in held:
        sim.release(action, player=player)


def step_until(
    running: Simulation | World,
    condition: Callable[[], object],
    limit: int = 600,
    *,
    bot: bool = False,
) -> int:
    """Step until `condition()` is true, and return how many ticks that took, which may be 0.

    Raises `AssertionError` after `limit` ticks, or when the game quits. With `bot`, its bot plays.
    """
    __tracebackhide__ = True
    try:
        inspect.signature(condition).bind()
    except TypeError:
        raise BadType("A condition is a function of no arguments. Write lambda: ...") from None
    sim = running if isinstance(running, Simulation) else None
    if bot and not sim:
        raise BadType("A World has no bot. Pass the Simulation, or leave out bot=True.")
    step = sim.autoplay if sim and bot else running.step
    ticks = 0
    while not condition():
        if sim and sim.ended:
            raise AssertionError(f"The game quit after {ticks} ticks, with the condition false.")
        if ticks >= limit:
            state = f" The scene is {sim.world.scene}, with {sim.status()}." if sim else ""
            raise AssertionError(f"The condition is still false after {ticks} ticks.{state}")
        step()
        ticks += 1
    return ticks


def _parse(word: str, sim: Simulation) -> tuple[list[tuple[int, str]], int | None]:
    step = _STEP.fullmatch(word)
    if not step:
        raise BadValue(f"{word!r} is not a step. Write action, action:TICKS, a+b:TICKS or -:TICKS.")
    actions = []
    for name in [] if step["actions"] == "-" else step["actions"].split("+"):
        seat = None if name in sim.game.actions else _SEAT.fullmatch(name)
        player, action = (int(seat[1]), seat[2]) if seat else (0, name)
        sim._seat(player)
        if action not in sim.game.actions:
            raise unknown_action(action, sim.game.actions)
        actions.append((player, action))
    return actions, int(step["ticks"]) if step["ticks"] else None
