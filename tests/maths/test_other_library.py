import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

GAME = """
import math, random
from dataclasses import dataclass
import numpy as np
from engine import *
from engine.features.animation.easing import EASINGS

@dataclass(slots=True)
class Kept:
    values: list

def scene(world):
    chance = world.random
    world.add_resource(Kept([VALUE for t in np.linspace(0.01, 0.99, 50).tolist()]))
    turning = world.spawn(Position(), Rotation(), Emitter(drag=2, offset=(3, 1)))
    tween(world, turning, Rotation, 2, "sine_in_out", degrees=500)
    child = world.spawn(Position(), Parent(turning, (9, 2), rotate=True))
    world.spawn(Camera((320, 180), target=child, smoothing=0.2))
    world.single(Camera)[1].shake(4, 9)
    world.add_systems(standard_systems)

game = Game("Probe", scene)
"""
CARELESS = ["math.sin(t)", "np.exp(t)", "random.Random(1).expovariate(t)"]
CAREFUL = [
    "[eased(name, t) for name in EASINGS]",
    "[Vec(t, 1).rotated(t).angle, maths.pow(t, t), Sound.synth(pitch='C#4')]",
    "[chance.gauss(), chance.normalvariate(), chance.expovariate(t), chance.paretovariate(t)]",
    "[chance.lognormvariate(t, t), chance.weibullvariate(t, t), chance.vonmisesvariate(t, t)]",
    "[chance.gammavariate(t, t), chance.betavariate(t, 2), chance.binomialvariate(300, t)]",
]


def those_that_differ(targets):
    command = [sys.executable, Path(__file__).with_name("other_library.py")]
    own, other = (
        subprocess.check_output([*command, library, *targets], text=True).split()
        for library in ("own", "other")
    )
    return [target for target, a, b in zip(targets, own, other, strict=True) if a != b]


def test_only_a_game_that_calls_the_maths_library_itself_can_tell_which_it_has(tmp_path):
    files = {tmp_path / f"probe{n}.py": value for n, value in enumerate(CARELESS + CAREFUL)}
    for file, value in files.items():
        file.write_text(GAME.replace("VALUE", value))
    assert [files[file] for file in those_that_differ(files)] == CARELESS


@pytest.mark.slow
def test_every_game_and_example_gives_the_same_digest_on_two_maths_libraries():
    assert those_that_differ(["snake", "invaders", "dungeon", *ROOT.glob("examples/*.py")]) == []


def test_state_takes_no_power_but_a_square_or_one_of_whole_numbers():
    """`**` calls the maths library, and can be neither swapped in a test nor banned by ruff."""
    folders = "engine/core", "engine/features", "engine/assets", "engine/maths", "games", "examples"
    found = []
    for file in (file for folder in folders for file in (ROOT / folder).rglob("*.py")):
        # A sound is known by its recipe, and its samples are no part of the state.
        if file.parent.name != "audio" and "**" in (source := file.read_text("utf-8")):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Pow):
                    base, _, power = ast.unparse(node).rpartition(" ** ")
                    if power != "2" and not (base.isdigit() and power.isdigit()):
                        found.append(f"{file.relative_to(ROOT)}:{node.lineno}")
    assert found == []
