import pytest

from engine import (
    Box,
    Game,
    Image,
    PathFollower,
    Position,
    Solid,
    TiledMap,
    TileMap,
    spawn_map,
    standard_systems,
)  # fmt: skip
from tests.features.ground.levels import box, fall, level

MAP = """
<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" tilewidth="16" tileheight="16">
  <image source="tiles.png"/>
  <tile id="0" type="{tile}"><objectgroup>{shape}</objectgroup></tile>
 </tileset>
 <layer class="{layer}" width="2" height="1" offsety="32">
  <data encoding="csv">{cells}</data></layer>
 <objectgroup class="{group}">{objects}</objectgroup>
</map>
"""
RAMP = '<object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object>'


@pytest.fixture
def load(tmp_path):
    def load(tile="", shape=RAMP, layer="", cells="0,0", group="", objects=""):
        Image.solid(16, 16).to_pillow().save(tmp_path / "tiles.png")
        parts = {"tile": tile, "shape": shape, "layer": layer, "cells": cells, "group": group}
        (tmp_path / "map.tmx").write_text(MAP.format(objects=objects, **parts))
        return TiledMap.load(tmp_path / "map.tmx")

    return load


def floor_at(tiled, x):
    """The height at which a thin box that is dropped there comes to rest, if it does."""
    world = level(None, fall)
    spawn_map(world, tiled)
    _, at, _, touching = box(world, x, 0, size=(2, 2))
    world.step(40)
    return round(at.y + 1, 3) if touching.bottom else None


@pytest.mark.parametrize(
    ("options", "floor"),
    [
        ({"tile": "solid"}, 43),
        ({"layer": "solid"}, 43),
        ({"layer": "one_way"}, 43),
        ({"shape": RAMP.replace("id=", 'type="solid" id=')}, 43),
        ({}, None),
        ({"tile": "solid", "cells": f"{1 | 1 << 31},0"}, 35),
        ({"tile": "solid", "cells": f"{1 | 1 << 30},0"}, 32),
        ({"tile": "solid", "shape": '<object id="1" y="9" width="16" height="7"/>'}, 41),
        ({"tile": "solid", "shape": '<object id="1" x="3" y="3"><point/></object>'}, 32),
    ],
)
def test_a_tiles_collision_shape_is_what_blocks(load, options, floor):
    assert floor_at(load(**{"cells": "1,0"} | options), 4) == floor


@pytest.mark.parametrize(
    ("thing", "floor"),
    [
        ('x="0" y="40" width="20" height="8">', 40),
        ('x="14" y="30" width="20" height="8" rotation="90">', 30),
        ('x="0" y="40" width="20" height="20"><ellipse/>', 40),
        ('x="-10" y="40" width="40" height="10"><ellipse/>', 40),
        ('x="0" y="40"><polygon points="0,0 10,10 20,0 20,20 0,20"/>', 49),
        ('x="0" y="40"><polyline points="22,0 0,11"/>', 45.5),
        ('x="0" y="56" gid="1" width="32" height="16">', 50.5),
        ('x="10" y="40"><point/>', None),
    ],
)
@pytest.mark.parametrize(("own", "group"), [("solid", ""), ("", "solid"), ("OneWay", "")])
def test_a_solid_object_is_ground(load, thing, floor, own, group):
    tiled = load(objects=f'<object id="5" type="{own}" {thing}</object>', group=group)
    assert floor_at(tiled, 10) == floor


def test_a_factory_adds_to_a_solid_object_and_all_of_it_is_restored(load):
    solid = '<properties><property name="solid" type="bool" value="true"/></properties>'
    tiled = load(
        objects=f'<object id="1" type="Lift" x="0" y="0">{solid}<polygon points="0,0 8,0 4,8"/>'
        '</object><object id="2" x="4" y="4"><polyline points="0,0 60,0"/></object>'
    )

    def scene(world):
        spawn_map(world, tiled, {"Lift": lambda _: PathFollower(tiled.object(2).points, 60)})
        box(world, 4, -6)
        world.add_systems(fall, standard_systems)

    sim = Game("Lift", scene).simulate()
    sim.step(15)
    sim.restore(sim.snapshot())
    sim.step(15)
    assert sim.world.single(Solid, Position)[2].x == pytest.approx(34)
    assert tuple(sim.world.single(Box, Position)[2]) == pytest.approx((33, -6))


def test_a_ladder_is_marked_as_a_wall_is(load):
    world = level(None)
    spawn_map(world, load(layer="ladder", cells="1,0"))
    tile = world.single(TileMap)[1].tile((0, 0))
    assert tile.ladder and not tile.solid
