import math

import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import BadValue
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.collision.bodies import Box, Circle
from engine.features.collision.spatial import entities_at, entities_in_circle
from engine.features.drawing.sprite import Sprite
from engine.features.motion.position import Position, Rotation
from engine.features.motion.wrap import ScreenWrap
from engine.features.swarms.swarm import Swarm
from engine.features.swarms.swarm_hits import swarm_hits

DOT = Image.solid(1, 1)
HOOK = Mask.from_rows(["#######", "#......", "#......", "#....#.", "#......"])


@pytest.mark.parametrize("radius", [0, 0.3, 1, 2.6, 12])
@pytest.mark.parametrize(
    "parts",
    [
        [Box(5, 3)],
        [Circle(2.7)],
        [HOOK],
        [HOOK, Sprite(Image.solid(7, 5), flip_x=True, scale=2)],
        [HOOK, Rotation(30)],
        [Box(5, 3), ScreenWrap(Rect(0, -9, 9, 12))],
        [Mask.solid(0, 0)],
    ],
)
def test_hits_agree_with_asking_about_each_sprite(parts, radius):
    world, swarm = World(), Swarm(DOT)
    entity = world.spawn(Position(1.3, -0.6), *parts)
    swarm.add(*np.random.default_rng(5).uniform(-9 - radius, 9 + radius, (2, 300)))
    expected = [
        bool(entities_in_circle(world, point, radius) if radius else entities_at(world, point))
        for point in zip(swarm.x.tolist(), swarm.y.tolist(), strict=True)
    ]
    assert swarm_hits(world, swarm, entity, radius).tolist() == expected


def test_a_box_holds_its_left_edge_and_nothing_that_is_nowhere():
    world, swarm = World(), Swarm(DOT)
    entity = world.spawn(Position(), Box(4, 4))
    assert swarm_hits(world, swarm, entity).tolist() == []
    swarm.add([-2, 2, 0], 0)
    swarm.x[2] = math.nan
    assert swarm_hits(world, swarm, entity).tolist() == [True, False, False]


def test_a_missing_shape_or_bad_radius_is_refused():
    world = World()
    with pytest.raises(BadValue, match="no shape"):
        swarm_hits(world, Swarm(DOT), world.spawn(Position()))
    with pytest.raises(BadValue, match="radius"):
        swarm_hits(world, Swarm(DOT), world.spawn(Position(), Box(1, 1)), -1)
