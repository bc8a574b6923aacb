import math

import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue
from engine.core.world import World
from engine.features.motion.position import Position, Rotation
from engine.features.swarms.particle_kinds import Particles
from engine.features.swarms.particles import Emitter, burst, update_particles
from engine.features.swarms.swarm import Swarm, move_swarms


def make_world(seed=0):
    world = World(seed)
    world.add_systems(update_particles, move_swarms)
    return world


def cloud(world):
    return world.single(Swarm)[1]


def test_a_burst_lives_out_its_life_and_cleans_up():
    world = make_world()
    burst(world, 5, 5, count=30, life=0.5)
    world.step(29)
    assert len(cloud(world)) == 30
    world.step()
    assert world.count() == 0


def test_bursts_that_behave_alike_share_a_swarm():
    world = make_world()
    for angle in range(50):
        burst(world, 0, 0, count=2, angle=angle, colour="red")
    burst(world, 0, 0, count=3, colour=["blue", "red"])
    burst(world, 0, 0, count=0, colour="green")
    assert [len(swarm) for _, swarm in world.query(Swarm)] == [100, 3]


def test_particles_start_within_their_fan_speeds_and_area():
    world = make_world()
    burst(world, 100, 50, count=2000, angle=90, spread=40, speed=(10, 20), area=(8, 2))
    swarm = cloud(world)
    for values, limits in [
        (np.degrees(np.arctan2(swarm.vy, swarm.vx)), (70, 110)),
        (np.hypot(swarm.vx, swarm.vy), (10, 20)),
        (swarm.x, (96, 104)),
        (swarm.y, (49, 51)),
    ]:
        assert (values.min(), values.max()) == pytest.approx(limits, abs=0.2)


def test_gravity_and_drag_change_velocity():
    world = make_world()
    burst(world, 0, 0, count=1, speed=0, gravity=50, life=2)
    burst(world, 0, 0, count=1, speed=100, angle=0, spread=0, drag=1, life=2)
    world.step(60)
    (_, falling), (_, slowing) = world.query(Swarm)
    assert falling.vy[0] == pytest.approx(50, abs=0.01)
    assert slowing.vx[0] == pytest.approx(100 / math.e, abs=0.01)


def test_colour_size_alpha_and_image_change_over_life():
    world, images = make_world(), [Image.solid(side, side) for side in (1, 2, 3)]
    kind = Particles(images, life=1, colour=["red", "lime", "blue"], size=(1, 5))
    burst(world, 0, 0, kind, 1)
    swarm = cloud(world)
    assert swarm.tint.tolist() == [[255, 0, 0, 255]]
    world.step(30)
    assert swarm.tint.tolist() == [[0, 255, 0, 255]]
    assert (swarm.scale[0], swarm.alpha[0], swarm.frame[0]) == (3, 0.5, 1)


@pytest.mark.parametrize("rate", [0.5, 7, 1000])
def test_an_emitter_keeps_its_rate_exactly(rate):
    world = make_world()
    world.spawn(Position(), Emitter(rate=rate, life=9))
    world.step(120)
    assert len(cloud(world)) == rate * 2


def test_an_emitter_follows_and_turns_and_its_particles_outlive_it():
    world, place = make_world(), Position()
    emitter = Emitter(on=False, offset=(3, 0), angle=0, spread=0, speed=60)
    entity = world.spawn(place, Rotation(90), emitter)
    world.step(10)
    assert not world.query(Swarm)
    place.x = 40
    emitter.burst(1)
    world.step()
    world.despawn(entity)
    world.step()
    assert [*cloud(world).x, *cloud(world).y] == pytest.approx([40, 5])


def test_the_seed_decides_every_particle():
    def run(seed):
        world = make_world(seed)
        world.spawn(Position(), Emitter(gravity=30, drag=1))
        world.step(40)
        return [column.tobytes() for column in cloud(world).columns.values()]

    assert run(1) == run(1) != run(2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"life": -1}, "life"),
        ({"speed": (1, 2, 3)}, "speed"),
        ({"gravity": math.nan}, "gravity"),
        ({"size": ()}, "size"),
        ({"count": -1}, "count"),
        ({"count": math.inf}, "count"),
        ({"color": "red"}, "Did you mean 'colour'"),
        ({"colour": ["red", "bleu"]}, "not a colour"),
        ({"x": math.inf}, "position"),
    ],
)
def test_mistakes_fail_at_the_call_and_change_nothing(options, message):
    world = make_world()
    with pytest.raises(BadValue, match=message):
        burst(world, **{"x": 0, "y": 0, **options})
    assert world.count() == 0
    assert world.random.random() == make_world().random.random()


def test_an_image_in_place_of_particles_is_refused():
    with pytest.raises(BadType, match="image="):
        Emitter(Image.solid(1, 1))


def test_each_particle_of_a_shared_swarm_keeps_its_own_steady_colour_and_size():
    world = make_world()
    burst(world, 0, 0, count=1)
    for shade in range(1, 40):
        burst(world, shade, 0, count=1, speed=0, colour=(shade, 0, 0), size=shade)
    for shade in range(40, 80):
        emitter = Emitter(rate=0, speed=0, colour=(shade, 0, 0), size=shade)
        emitter.burst(2)
        world.spawn(Position(shade, 0), emitter)
    world.step(3)
    _, swarm = world.single(Swarm)
    shades = [*range(1, 40), *sorted([*range(40, 80)] * 2)]
    assert swarm.tint.tolist() == [[255] * 4, *([shade, 0, 0, 255] for shade in shades)]
    assert swarm.scale.tolist() == [1, *shades]
    assert swarm.x[1:].tolist() == shades
