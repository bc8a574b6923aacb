import pytest

from engine.assets.images.image import Image
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.swarms.swarm import Swarm, move_swarms
from engine.render.atlas import Atlas
from engine.render.frame import Lens
from engine.render.swarms import Swarms
from engine.runtime.game import Game

RED, BLUE = Image.solid(2, 2, "red"), Image.solid(3, 1, "blue")
INKS = {(0, 0, 0): ".", (255, 0, 0): "r", (0, 0, 255): "b", (255, 0, 255): "m"}


def batches(world, alpha=1):
    source = Swarms(Atlas())
    runs = list(source.prepare(world, alpha))
    return list(source.batches(0, len(runs), Lens(1, (0, 0), (10, 10))))


def swarm_at(*row, images=RED, **options):
    swarm = Swarm(images, **options)
    swarm.add(*row)
    return swarm


def picture(*swarms):
    def scene(world):
        for swarm in swarms:
            world.spawn(swarm)

    shot = Game("Swarms", scene, (8, 4)).simulate().screenshot().convert("RGB")
    return ["".join(INKS[shot.getpixel((x, y))] for x in range(8)) for y in range(4)]


def test_columns_are_drawn_without_a_copy_and_interpolated_only_between_ticks():
    world, swarm = World(), swarm_at(1, 2, 60, 0)
    world.spawn(swarm)
    world.run(move_swarms)
    (whole,), (between,) = batches(world), batches(world, 0.25)
    assert whole.x is swarm.x
    assert whole.velocity is whole.tint is whole.look is None
    assert between.velocity[0][0] * between.lead == pytest.approx(-0.75)


def test_swarms_go_by_layer_then_spawn_order_and_hidden_or_empty_ones_not_at_all():
    world = World()
    for x, options in enumerate([{"screen": True}, {"layer": 2}, {}, {}, {"visible": False}]):
        world.spawn(swarm_at(x, 0, **options))
    world.spawn(Swarm(RED))
    assert [batch.x[0] for batch in batches(world)] == [2, 3, 1, 0]


@pytest.mark.gl
def test_each_sprite_shows_its_frame_centred():
    swarm = swarm_at([1, 5, 5], [1, 0, 3], images=[RED, BLUE])
    swarm.frame = [0, 1, 7]
    assert picture(swarm) == ["rr..bbb.", "rr......", "........", "....bbb."]


@pytest.mark.gl
def test_additive_swarms_add_light_and_wrapped_ones_come_round_again():
    light = swarm_at(2, 1, images=BLUE, additive=True)
    wrapped = swarm_at(5, 3, wrap=Rect(5, 0, 3, 4))
    assert picture(swarm_at(1, 1), light, wrapped) == [
        "rr......",
        "rmbb....",
        ".....r.r",
        ".....r.r",
    ]
