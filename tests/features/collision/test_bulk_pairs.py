"""Teams of one sort of shape take short cuts, which must give the pairs of the exact test."""

import random
from dataclasses import dataclass

import numpy as np
import pytest

from engine import Box, Circle, Mask, Position, collisions
from engine.features.collision import small_masks
from engine.features.collision.bodies import overlap
from engine.features.collision.collider import collider_of
from engine.features.collision.colliders import colliders


@dataclass
class Red: ...


@dataclass
class Blue: ...


def speckled(chance, most):
    shape = chance.randint(1, most), chance.randint(1, most)
    return Mask.from_array(np.random.default_rng(chance.getrandbits(32)).random(shape) < 0.1)


SHAPES = {
    "boxes": lambda chance: Box(chance.randint(8, 16), chance.uniform(8, 16)),
    "specks": lambda chance: Box(0.001, 0.002),
    "circles": lambda chance: Circle(chance.uniform(4, 8)),
    "small masks": lambda chance: speckled(chance, 64),
    "masks of any size": lambda chance: speckled(chance, 70),
}


def exact_pairs(world):
    reds, blues = (
        [(entity, collider_of(world, entity).bodies()[0]) for entity, _ in world.query(kind)]
        for kind in (Red, Blue)
    )
    return [(p, q) for p, a in reds for q, b in blues if overlap(a, b)]


@pytest.mark.parametrize("origin", [0, -700, 9e8, 3e12])
@pytest.mark.parametrize("sort", SHAPES)
def test_teams_of_one_sort_match_the_exact_test(world, sort, origin, monkeypatch):
    monkeypatch.setattr(small_masks, "_REMEMBERED", 100)
    chance, step = random.Random(sort), 0.0005 if sort == "specks" else 2
    shapes = [SHAPES[sort](chance) for _ in range(40)]

    def spawn(kind):
        # Some lie so far off that their cells come round again.
        x, y = (step * (chance.randrange(40) + 600 * chance.randrange(2)) for _ in "xy")
        return world.spawn(kind(), Position(origin + x, origin + y), chance.choice(shapes))

    entities = [spawn(kind) for kind in (Red, Blue) * 80]
    for _ in range(4):
        expected = exact_pairs(world)
        assert expected and list(collisions(world, Red, Blue)) == expected
        world.despawn(entities.pop(chance.randrange(len(entities))))
        entities.append(spawn(Red))
        world.add(chance.choice(entities), SHAPES[sort](chance))
        for entity in chance.sample(entities, 30):
            world.get(entity, Position).x += step


def test_masks_that_have_gone_are_not_kept(world):
    chance = random.Random(1)
    entities = [world.spawn(kind(), Position(n, 0)) for n, kind in enumerate((Red, Blue) * 50)]
    for _ in range(12):
        for entity in entities:
            world.add(entity, speckled(chance, 12))
        assert list(collisions(world, Red, Blue)) == exact_pairs(world)
    assert len(colliders(world, Red).masks) < 12 * 50
