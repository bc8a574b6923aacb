from dataclasses import dataclass

import numpy as np
import pytest

from engine import Game, Position, Rect, Rotation, Vec, Velocity, run_tweens, tween


def test_arithmetic_takes_any_pair_on_either_side_and_gives_a_vec():
    vec = Vec(3, 4)
    results = [
        vec + (1, 2), (1, 2) + vec, Position(7, 10) - vec, vec - Velocity(-1, -2),  # noqa: RUF005
        Vec(2, 3) * 2, 2 * Vec(2, 3), np.float64(2) * Vec(2, 3), Vec(8, 12) / 2, -Vec(-4, -6),
        Vec().lerp((8, 12), 0.5),
    ]  # fmt: skip
    assert [(type(result), result) for result in results] == [(Vec, (4, 6))] * len(results)
    with pytest.raises(TypeError, match="dot"):
        vec * vec


def test_lengths_and_products():
    vec = Vec(3, 4)
    assert (vec.length, vec.normalised(), vec.dot((2, 1))) == (5, (0.6, 0.8), 10)
    assert Vec(1, 0).cross((0, 1)) == 1
    assert Vec().normalised() == (0, 0)
    assert Vec(1e9, 0.7).lerp((0.1, 0.1), 1) == (0.1, 0.1)


def test_angles_are_clockwise_degrees_and_exact_at_right_angles():
    ways = [Vec(2, 0), Vec(2, 2), Vec(0, 2), Vec(-2, 2), -Vec(2.0, 0.0), Vec(0, -2), -Vec()]
    assert [way.angle for way in ways] == [0, 45, 90, 135, 180, -90, 0]
    assert Vec(3, 4).rotated(90) == (-4, 3)
    assert Vec.from_angle(-90, 5) == Rotation(270).direction * 5 == (0, -5)
    for angle in range(-179, 180, 7):
        assert Vec(5, 0).rotated(angle + 0.3).angle == pytest.approx(angle + 0.3, abs=1e-13)


@dataclass(slots=True)
class Aim:
    at: Vec


def range_(world):
    tween(world, world.spawn(Aim(Vec(0, 0))), Aim, 1, at=(60, 120))
    world.add_systems(run_tweens)


def test_it_passes_for_a_point_and_stays_a_vec_through_tweens_and_saves():
    assert Rect(0, 0, 5, 5).contains(Vec(3, 4)) and Position().distance_to(Vec(3, 4)) == 5
    assert (np.ones((3, 2)) + Vec(1, 2)).tolist() == [[2, 3]] * 3
    sim = Game("Range", range_).simulate()
    sim.step(29)
    sim.world.save()
    sim.step(10)
    sim.world.load()
    sim.step()
    at = sim.world.single(Aim)[1].at
    assert (type(at), at) == (Vec, (30, 60))
