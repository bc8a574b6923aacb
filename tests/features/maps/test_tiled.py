from dataclasses import dataclass

import pytest

from engine.assets.images.image import Image
from engine.assets.maps.tiled.model import TiledObject
from engine.assets.maps.tiled.properties import Properties
from engine.assets.maps.tileset import Trait
from engine.core.errors import BadFile, BadType
from engine.core.world import World
from engine.features.animation.animated import Animated, animate
from engine.features.drawing.camera import Camera, camera_follow
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.maps.tiled import spawn_map
from engine.features.motion.position import Position, Rotation, Still
from engine.features.tiles.tilemap import TileMap
from engine.runtime.game import Game
from tests.tiled_files import layer, load_map, objects, properties, sheet

COIN = f'<object id="5" type="Coin" gid="2" x="8" y="16">{properties(worth=3)}</object>'
SPINNING = (
    '<tile id="1"><animation><frame tileid="2" duration="50"/>'
    '<frame tileid="3" duration="50"/></animation></tile>'
)


@dataclass(slots=True)
class Coin:
    worth: int = 1


@dataclass(slots=True)
class Remembers:
    properties: Properties
    thing: TiledObject


def spawned(level, factories=None, **options):
    world = World()
    return world, spawn_map(world, level, factories, **options)


def blocking(tilemap):
    marks = {0: ".", Trait.SOLID: "#", Trait.ONE_WAY: "-"}
    traits = tilemap.traits() & (Trait.SOLID | Trait.ONE_WAY).value
    return ["".join(marks[trait] for trait in row) for row in traits.tolist()]


def test_tile_layers_make_one_tilemap_that_the_game_may_change(tmp_path):
    level = load_map(tmp_path, layer("1 2/3 4"), objects(), layer("0 5/0 0", name="roof"))
    world, _ = spawned(level)
    _, tilemap = world.single(TileMap)
    assert [(each.name, each.layer) for each in tilemap.layers] == [("ground", -3), ("roof", -1)]
    assert tilemap.get((1, 0), "roof") == 5
    tilemap.set((0, 0), 8)
    assert level.layers[0].cells[0, 0] == 1


def test_a_factory_adds_to_the_objects_position_and_picture(tmp_path):
    level = load_map(tmp_path, objects(COIN.replace("gid", 'rotation="90" gid')))
    world, entities = spawned(level, {"Coin": lambda thing: Coin(thing.properties["worth"])})
    coin, position, rotation, sprite = world.components(entities[5])
    assert (coin, position, rotation) == (Coin(3), Position(12, 20), Rotation(90))
    assert (sprite.image, sprite.layer) == (level.tiles[2].image, -1)


def test_a_factorys_own_components_win_and_are_drawn_on_the_objects_layer(tmp_path):
    level = load_map(tmp_path, objects(COIN), tilesets=sheet(SPINNING))
    image = Image.solid(2, 2)
    world, entities = spawned(level, {"Coin": lambda thing: [Position(1, 1), Sprite(image)]})
    assert world.components(entities[5]) == (Position(1, 1), Sprite(image, layer=-1))


def test_a_factorys_animation_gets_a_plain_sprite(tmp_path):
    big = COIN.replace("gid", 'width="32" height="32" gid')
    level = load_map(tmp_path, objects(big), tilesets=sheet(SPINNING))
    clip = level.tiles[2].clip
    world, entities = spawned(level, {"Coin": lambda thing: Animated(clip)})
    assert world.get(entities[5], Sprite) == Sprite(clip.frames[0], layer=-1)


def test_a_factory_may_spawn_the_entity_itself_or_make_none(tmp_path):
    level = load_map(tmp_path, objects(COIN, '<object id="6" type="Gone" gid="1"/>'))
    world = World()
    factories = {"Coin": lambda thing: world.spawn(Coin()), "Gone": lambda thing: None}
    assert spawn_map(world, level, factories) == {5: world.single(Coin)[0]}
    assert world.count() == 1


def test_without_a_factory_tiles_and_text_are_scenery_and_shapes_are_left_out(tmp_path):
    sign = '<object id="7" width="40" height="10"><text halign="right">Hi</text></object>'
    world, entities = spawned(load_map(tmp_path, objects(COIN, '<object id="6" type="A"/>', sign)))
    assert sorted(entities) == [5, 7]
    assert world.has(entities[5], Still)
    assert world.get(entities[7], Text).text == "Hi"
    assert world.get(entities[7], Position) == Position(40, 0)


def test_a_class_in_the_wrong_case_is_warned_of(tmp_path):
    with pytest.warns(UserWarning, match="class 'Coin', but the factory is for 'coin'"):
        spawned(load_map(tmp_path, objects(COIN)), {"coin": lambda thing: Coin()})


@pytest.mark.parametrize(
    "factories",
    [{"Coin": Coin}, {Coin: print}, {"Coin": lambda: None}, {"Coin": lambda thing: [Coin]}],
)
def test_a_wrong_factory_leaves_the_world_empty(tmp_path, factories):
    world = World()
    with pytest.raises(BadType):
        spawn_map(world, load_map(tmp_path, layer("1 1/1 1"), objects(COIN)), factories)
    assert world.count() == 0


def test_a_path_in_place_of_a_map_names_the_cure():
    with pytest.raises(BadType, match=r"TiledMap\.load"):
        spawn_map(World(), "level.tmx")


def test_a_property_or_a_class_makes_a_tile_block(tmp_path):
    tiles = (
        f'<tile id="0">{properties(solid=True)}</tile><tile id="1" type="Solid"/>'
        f'<tile id="2">{properties(one_way="true")}</tile><tile id="3" class="OneWay"/>'
        f'<tile id="4" type="solid">{properties(solid="false")}</tile>'
    )
    world, _ = spawned(load_map(tmp_path, layer("1 2 3/4 5 6"), tilesets=sheet(tiles), width=3))
    assert blocking(world.single(TileMap)[1]) == ["##-", "-.."]


def test_a_solid_layer_blocks_without_making_its_tiles_solid_elsewhere(tmp_path):
    walls = layer("0 0/2147483649 2", 'visible="0"', name="walls")
    group = f'<group class="solid">{walls}</group>'
    tiles = sheet(f'<tile id="1">{properties(one_way=True)}</tile>')
    level = load_map(tmp_path, layer("1 1/0 0"), group, tilesets=tiles)
    _, tilemap = spawned(level)[0].single(TileMap)
    assert blocking(tilemap) == ["..", "#-"]
    assert tilemap.tile((0, 1), "walls").look == level.tiles[1].image
    assert tilemap.layer("walls").tiles[1, 0] >> 31


def test_an_offset_layer_blocks_where_it_is_drawn(tmp_path):
    walls = layer("1 0/0 0", 'offsetx="3"', properties(solid=True), name="walls")
    world, _ = spawned(load_map(tmp_path, layer("1 1/1 1", 'offsety="2"'), walls), at=(100, 0))
    placed = [(m.layers[0].offset, at) for _, m, at in world.query(TileMap, Position)]
    assert placed == [((0, 2), Position(100, 0)), ((0, 0), Position(103, 0))]


def test_objects_move_with_the_map_and_a_layer_may_state_its_number(tmp_path):
    level = load_map(tmp_path, objects(properties(layer=5), COIN), objects(COIN.replace("5", "6")))
    world, entities = spawned(level, at=(100, 50), first_layer=20)
    assert world.get(entities[5], Position) == Position(112, 62)
    assert [sprite.layer for _, sprite in world.query(Sprite)] == [5, 21]


@pytest.mark.parametrize("center", [(32, 10), (72, -30)])
def test_parallax_shifts_a_layer_by_the_views_distance_from_the_origin(tmp_path, center):
    far = objects(COIN, attributes='parallaxx="0.25" parallaxy="0.5"')
    level = load_map(tmp_path, far, parallaxoriginx=32, parallaxoriginy=10)
    world, camera = World(), Camera((64, 32), zoom=2, center=center)
    world.spawn(camera)
    position = world.get(spawn_map(world, level)[5], Position)
    assert camera.parallax == {-1: (0.25, 0.5)}
    seems = position.x + 0.75 * (center[0] - 32), position.y + 0.5 * (center[1] - 16)
    assert seems == (12 + 0.75 * (center[0] - 32), 12 + 0.5 * (center[1] - 10))


@pytest.mark.gl
def test_tile_image_and_object_layers_scroll_alike(tmp_path):
    parts = layer("1"), '<imagelayer><image source="sheet.png"/></imagelayer>', objects(COIN)
    lefts = []
    for part, at in zip(parts, (0, 0, 8), strict=True):
        level = load_map(tmp_path, f'<group parallaxx="0.5">{part}</group>')

        def scene(world, level=level):
            world.spawn(Camera(world.size, center=(-20, 16)))
            spawn_map(world, level)

        picture = Game("Far", scene, (64, 32), background="transparent").simulate().screenshot()
        lefts.append(picture.getbbox()[0] - at)
    assert lefts == [32 + 20 // 2] * 3


def test_parallax_with_no_camera_is_warned_of(tmp_path):
    with pytest.warns(UserWarning, match="Spawn the camera before the map"):
        spawned(load_map(tmp_path, objects(attributes='parallaxx="0.5"')))


@pytest.mark.parametrize("rate", [0, 0.5, 1, 2])
def test_a_repeating_image_covers_all_that_the_camera_can_show(tmp_path, rate):
    sky = f'<imagelayer repeatx="1" parallaxx="{rate}"><image source="sheet.png"/></imagelayer>'
    world, camera = World(), Camera((320, 16))
    world.spawn(camera)
    spawn_map(world, load_map(tmp_path, sky, width=200))
    spans = [(at.x, at.x + sprite.image.width) for _, at, sprite in world.query(Position, Sprite)]
    assert [end for _, end in spans[:-1]] == [start for start, _ in spans[1:]]
    assert spans[0][0] <= 0
    assert spans[-1][1] >= rate * (1600 - 320) + 320


def test_endless_repeats_are_refused(tmp_path):
    sky = '<imagelayer repeatx="1" repeaty="1"><image source="sheet.png"/></imagelayer>'
    with pytest.raises(BadFile, match="repeats over 65,536 times"):
        spawned(load_map(tmp_path, sky, tilewidth=10**6, tileheight=10**6))


def test_a_spawned_map_snapshots_and_restores(tmp_path):
    level = load_map(
        tmp_path,
        '<imagelayer parallaxx="0.5"><image source="sheet.png"/></imagelayer>',
        layer("1 2/3 4", inside=properties(solid=True)),
        objects(COIN, '<object id="6" gid="2"/>', '<object id="7"><text>Hi</text></object>'),
        tilesets=sheet(SPINNING),
    )

    def scene(world):
        world.spawn(Camera(world.size))
        spawn_map(world, level, {"Coin": lambda thing: Remembers(thing.properties, thing)})
        world.add_systems(animate, camera_follow)

    sim = Game("Map", scene, (16, 16)).simulate()
    sim.step(2)
    snapshot = sim.snapshot()
    sim.step(5)
    later = sim.digest()
    sim.world.single(TileMap)[1].set((0, 0), 0)
    assert sim.digest() != later
    sim.restore(snapshot)
    sim.step(5)
    assert sim.digest() == later
    assert sim.world.single(Remembers)[1].properties["worth"] == 3
