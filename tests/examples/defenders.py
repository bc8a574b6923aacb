"""One plan that wins the tower defence, for any pair of hands."""

from engine.testing import locate
from examples import tower_defence as td

# Before each wave: a design to build on a cell, or None to upgrade the tower there.
PLAN = [
    [("archer", (7, 8)), ("archer", (5, 8)), ("archer", (9, 3))],
    [],
    [("spark", (7, 7))],
    [("cannon", (13, 3))],
    [(None, (7, 7))],
    [("frost", (6, 8)), (None, (13, 3))],
    [(None, (7, 7)), (None, (7, 8))],
    [(None, (13, 3)), (None, (7, 8))],
]


def places():
    """Where the widgets are, by id, with a tower selected."""
    sim = td.game.simulate()
    found = {"Play": locate(sim.world, "Play"), "es": locate(sim.world, "es")}
    world = td.game.simulate(scene=td.siege).world
    td.build(world, "archer", (20, 160))
    world.step()
    names = *td.DESIGNS, "upgrade", "call", "speed 4"
    return found | {name: locate(world, name) for name in names}


def win(click, drag, until, look=lambda name: None):
    """`until(check)` waits for the game's status to pass a check, and gives that status."""
    at = places()
    click(at["Play"])
    until(lambda now: now["scene"] == "siege" and now["tick"] > 20)
    click(at["speed 4"])
    for wave, purchases in enumerate(PLAN, 1):
        for design, cell in purchases:
            gold, spot = until(bool)["gold"], td.GRID.center(cell)
            if design:
                drag(at[design], spot)
            else:
                click(spot)
                click(at["upgrade"])
            until(lambda now, gold=gold: now["gold"] < gold)
        click(at["call"])
        gold = until(lambda now, wave=wave: now["wave"] == wave)["gold"]
        until(lambda now, gold=gold: now["gold"] > gold + 20 or now["ready"] or not now["lives"])
        look(f"wave-{wave}")
        until(lambda now: now["ready"] or not now["lives"])
    return until(lambda now: now["scene"] == "ending")
