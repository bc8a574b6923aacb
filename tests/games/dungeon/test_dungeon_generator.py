"""The solver here reads only a plan's text and wires, and shares no code with the generator."""

from random import Random

import pytest

from games.dungeon.floors import FLOORS, Plan
from games.dungeon.generator import generate

# Monsters and barrels could be fought through, but a floor must not depend on that.
WALKABLE = set(".@+$!*?mk_")
SCATTER = {"$": 7, "!": 1, "m": 1}


def explore(plan, ignoring=""):
    """The signs that Dot can touch, without ever standing on spikes that can be up."""
    signs = {(x, y): s for y, row in enumerate(plan.rows) for x, s in enumerate(row) if s != "#"}
    frontier = [cell for cell, sign in signs.items() if sign == "@"]
    touched, barred, worked, keys = set(frontier), [], set(), 0
    while frontier:
        x, y = frontier.pop()
        for cell in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if cell in signs and cell not in touched:
                touched.add(cell)
                sign = signs[cell]
                if sign in "k_/" and sign not in ignoring:
                    keys += sign == "k"
                    worked.add((sign, plan.wires.get(cell)))
                if sign in WALKABLE or sign == "W":
                    frontier.append(cell)
                elif sign in "LG^":
                    barred.append(cell)
        for cell in [] if frontier else barred[:]:
            answer = {"G": "_", "^": "/"}.get(signs[cell])
            if (answer, plan.wires.get(cell)) in worked or (not answer and keys):
                keys -= not answer
                barred.remove(cell)
                frontier.append(cell)
    return {signs[cell] for cell in touched}


def solvable(plan, ignoring=""):
    reached = explore(plan, ignoring)
    return ">" in reached or {"A", "W"} <= reached


@pytest.mark.parametrize(
    ("row", "wires", "expected"),
    [
        ("k@L>", {}, True),
        ("@Lk>", {}, False),
        ("k@LL>", {}, False),
        ("@^>", {}, False),
        ("/@^>", {0: "a", 2: "a"}, True),
        ("/@^>", {0: "a", 2: "b"}, False),
        ("/@G>", {0: "a", 2: "a"}, False),
        ("_@G>", {0: "a", 2: "a"}, True),
        ("@~>", {}, False),
    ],
)
def test_the_solver_tells_solvable_from_unsolvable(row, wires, expected):
    assert solvable(Plan([row], {(x, 0): name for x, name in wires.items()})) == expected


@pytest.mark.parametrize("depth", range(1, 6))
def test_a_thousand_floors_are_solvable_and_need_each_of_their_puzzles(depth):
    answers = [{"key": "k", "button": "_", "lever": "/"}[p] for p in FLOORS[depth - 1].puzzles]
    for seed in range(200):
        plan = generate(Random(f"{depth} {seed}"), depth, SCATTER)
        assert [len(row) for row in plan.rows] == [56] * 56
        assert solvable(plan), "\n".join(plan.rows)
        assert not solvable(plan, ignoring=answers[seed % len(answers)]), "\n".join(plan.rows)
        assert set(FLOORS[depth - 1].prizes) <= explore(plan), "\n".join(plan.rows)


def test_a_seed_gives_one_floor():
    plans = [generate(Random(seed), 3, SCATTER) for seed in (1, 1, 2)]
    assert plans[0] == plans[1] != plans[2]
