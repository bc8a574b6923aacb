from random import Random

import pytest

from engine import Game, Image, Position, Rect, ScreenWrap, Sprite, Velocity, standard_systems
from engine.render.painter import Painter

AREAS = ScreenWrap(Rect(0, 0, 40, 30)), ScreenWrap(Rect(50, 9, 21, 70))


def places(wraps, count):
    """Where sprites and their copies show in each frame."""

    def scene(world):
        for wrap in wraps:
            uniform, (x, y, w, h) = Random(1).uniform, wrap.area
            for _ in range(count):
                start = Position(uniform(x, x + w), uniform(y, y + h))
                speed = Velocity(uniform(-200, 200), uniform(-200, 200))
                world.spawn(start, speed, Sprite(Image.solid(6, 6)), wrap)
        world.add_systems(standard_systems)

    sim, painter, frames = Game("Wraps", scene).simulate(), Painter(), []
    for _ in range(30):
        sim.step()
        (batch,) = sim.frame(painter, 0.5).panes[0].batches
        frames.append(list(zip(batch.x.tolist(), batch.y.tolist(), strict=True)))
    return frames


@pytest.mark.parametrize("count", [2, 220])
def test_sprites_in_two_areas_wrap_as_each_area_does_alone(count):
    first, second = (places([wrap], count) for wrap in AREAS)
    assert max(map(len, first)) > count
    assert places(AREAS, count) == [a + b for a, b in zip(first, second, strict=True)]
