"""How a kind of component comes to be drawn."""

import subprocess
import sys
from dataclasses import dataclass

import pytest

from engine import (
    BadType,
    BadValue,
    Camera,
    Game,
    HesperError,
    Image,
    Position,
    Sprite,
    Velocity,
    draw_image,
    draw_rect,
    draws,
    move,
)  # fmt: skip

pytestmark = pytest.mark.gl

FLAG = Image.from_pattern(["rg.", "rrg"], {"r": "red", "g": "lime"})


@dataclass
class Flag: ...


@draws(Flag)
def draw_flag(world, entity, flag):
    draw_image(world, (0, 0), FLAG, follow=entity)


def simulation(*entities):
    def scene(world):
        for components in entities:
            world.spawn(*components)
        world.add_systems(move)

    return Game("Drawn", scene, size=(24, 16)).simulate()


@pytest.mark.parametrize("zoom", [1, 2])
def test_an_image_is_drawn_between_ticks_as_its_sprite_would_be(zoom):
    pictures = []
    for look in (Flag(), Sprite(FLAG)):
        camera = Camera((24, 16), zoom=zoom)
        sim = simulation([camera], [Position(9.5, 8), Velocity(240, 0), look])
        before = sim.screenshot()
        sim.step()
        pictures.append([picture.tobytes() for picture in (before, sim.screenshot(0.5))])
        assert len(before.getcolors()) == 3
    assert pictures[0] == pictures[1]
    assert pictures[0][0] != pictures[0][1]


def test_a_function_draws_once_a_frame_and_leaves_nothing_behind():
    kind, calls = dataclass(type("Late", (), {})), []
    sim = simulation([kind()])
    blank = sim.screenshot()

    @draws(kind)
    def draw(world, entity, component):
        calls.append(entity)
        draw_rect(world, (0, 0, 4, 4), "red")

    sim.step(3)
    assert sim.screenshot().getpixel((1, 1))[:3] == (255, 0, 0)
    assert calls == [1]
    sim.world.despawn(1)
    assert sim.screenshot() == blank


def test_drawing_may_not_use_up_the_worlds_chance():
    kind = dataclass(type("Spark", (), {}))
    draws(kind)(lambda world, entity, spark: world.random.random())
    sim = simulation([kind()])
    chance = sim.world.random
    with pytest.raises(HesperError, match="no replay would match"):
        sim.draw()
    assert sim.world.random is chance


def test_slips_in_registering_are_named():
    with pytest.raises(BadType, match=r"\(world, entity, component\)"):
        draws(Flag)(lambda world: None)
    with pytest.raises(BadValue, match="Position is built in"):
        draws(Position)(draw_flag)


def test_a_picture_loads_only_the_batchers_that_it_needs():
    program = """
import sys
from engine import Game, Image, Position, Sprite
Game("Dot", lambda world: world.spawn(Position(), Sprite(Image.solid(1, 1)))).simulate().draw()
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "engine.render.sprites" in loaded
    unused = {f"engine.render.{name}" for name in ("tiles", "swarms", "texts", "shapes")}
    assert not {*unused, "engine.features.ui"} & set(loaded)
