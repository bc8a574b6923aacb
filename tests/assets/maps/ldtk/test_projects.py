import json
from random import Random

import numpy as np
import PIL.Image
import pytest

from engine import (
    BadFile,
    Box,
    Image,
    Levels,
    NotFound,
    Platformer,
    Position,
    Solid,
    TiledMap,
    TileMap,
    World,
    spawn_map,
    standard_systems,
)
from engine.core.input import Input
from engine.tools.view.viewer import exhibit_of, picture_of
from tests.ldtk_files import (
    art,
    entity,
    int_grid,
    level,
    rect,
    things,
    tile,
    write_full_project,
    write_project,
)
from tests.sheet_files import aseprite, cel, layer
from tests.tiled_files import differing, map_picture, noise


def only(folder, *layers, size=(16, 16), **options):
    return Levels.load(write_project(folder, level("A", *layers, size=size), **options))["A"]


def spawned(tiled, *factories, **options):
    spawn_map(world := World(), tiled, *factories, **options)
    return world


def test_fields_have_their_types_and_references_lead_to_other_levels(tmp_path):
    levels = Levels.load(write_full_project(tmp_path))
    key = levels["Hall"].object("key")
    assert (key.class_name, key.center, key.size) == ("Key", (8, 8), (8, 8))
    home, door = levels.object(key.properties["opens"])
    assert (home.name, door.class_name) == ("Cave", "Door")
    assert dict(key.properties) == {
        "life": 3,
        "tint": (255, 128, 0, 255),
        "route": ((12, 4),),
        "opens": door.id,
        "icon": Image.load(tmp_path / "sheet.png").crop(8, 0, 8, 8),
        "script": "art/sky.png",
    }


def test_a_factory_gets_points_where_the_level_is_put(tmp_path):
    seen = []
    spawned(Levels.load(write_full_project(tmp_path))["Hall"], {"Key": seen.append}, at=(100, 50))
    assert (seen[0].center, seen[0].properties["route"]) == ((108, 58), ((112, 54),))


def test_int_grid_values_are_walls_planks_and_ladders_by_their_names(tmp_path):
    _, ground = spawned(only(tmp_path, int_grid("..... #-Hd. ..H.."))).single(TileMap)
    row = [ground.tile((column, 1), "Ground") for column in range(4)]
    traits = [(each.solid, each.one_way, each.ladder) for each in row]
    assert traits == [(1, 0, 0), (0, 1, 0), (0, 1, 1), (0, 0, 0)]
    assert not ground.tile((2, 2)).one_way
    assert (ground.get((3, 1)), row[3].properties["class"]) == (4, "dirt")


@pytest.mark.parametrize("mark", ["dirt", 4, ["dirt"], "Ground"])
def test_the_game_marks_other_values(tmp_path, mark):
    file = write_project(tmp_path, level("A", int_grid("d- .#")))
    _, ground = spawned(Levels.load(file, solid=mark)["A"]).single(TileMap)
    assert ground.solid().tolist() == [[True, False], [False, True]]
    with pytest.raises(NotFound, match="'dirt'"):
        Levels.load(file, solid="drit")


def test_a_platformer_climbs_a_ladder_and_stands_on_its_top(tmp_path):
    world = spawned(only(tmp_path, int_grid("... ... .H. .H. .H. ###"), size=(24, 48)))
    at = world.get(world.spawn(Position(12, 36), Box(6, 8), Platformer()), Position)
    world.add_systems(standard_systems)
    world.input = Input(down=("up",))
    world.step(60)
    world.input = Input()
    world.step(30)
    assert at.y == 12


def test_tags_make_tiles_and_entities_solid(tmp_path):
    tags = {"enumTags": [{"enumValueId": "Solid", "tileIds": [1]}]}
    tags["customData"] = [{"tileId": 1, "data": "mossy"}]
    crate = things(entity("Crate", "c", __tags=["solid"]))
    world = spawned(only(tmp_path, crate, art(tile(1), tile(2, 8)), tileset=tags))
    _, ground = world.single(TileMap)
    assert ground.solid()[0].tolist() == [True, False]
    assert ground.tile((0, 0)).properties["data"] == "mossy"
    assert world.count(Solid) == 1


def test_layers_with_their_own_grids_and_offsets_block_where_they_are(tmp_path):
    fine = int_grid("#... .... .... ....", grid=4, __pxTotalOffsetX=3)
    world = spawned(only(tmp_path, art(tile(0)), fine))
    found = {grid.cell_size: tuple(at) for _, grid, at in world.query(TileMap, Position)}
    assert found == {(4, 4): (3, 0), (8, 8): (0, 0)}


@pytest.mark.gl
@pytest.mark.parametrize("seed", range(4))
def test_piled_loose_flipped_and_faded_tiles_are_drawn_in_the_files_order(tmp_path, seed):
    chance, side = Random(seed), (8, 8, 16, 4)[seed]
    sheet = PIL.Image.fromarray(noise(tmp_path / "sheet.png", 32, 16))
    expected, tiles = PIL.Image.new("RGBA", (37, 40), "#102030"), []
    for _ in range(60):
        step, number = chance.choice([1, 8]), chance.randrange(512 // side**2)
        x, y = (chance.randrange(-8, 48, step) for _ in "xy")
        tiles.append(tile(number, x, y, f=chance.randrange(4), a=chance.choice([1, 1, 0.6])))
        top, left = (n * side for n in divmod(number, 32 // side))
        pixels = np.array(sheet.crop((left, top, left + side, top + side)))
        pixels = pixels[:: -1 if tiles[-1]["f"] & 2 else 1, :: -1 if tiles[-1]["f"] & 1 else 1]
        pixels[..., 3] = round(255 * tiles[-1]["a"])
        expected.alpha_composite(PIL.Image.fromarray(pixels), (x, y))
    made = only(tmp_path, art(*tiles, size=(5, 5)), size=(37, 40), tileset={"tileGridSize": side})
    assert not differing(map_picture(made), expected).any()


def test_a_row_of_overlapping_tiles_needs_only_one_grid(tmp_path):
    row = art(*(tile(0, 8 * n + 3) for n in range(50)), size=(51, 1))
    assert [each.name for each in only(tmp_path, row).layers[1:]] == ["Art"]


@pytest.mark.gl
def test_a_layers_offset_and_opacity_show(tmp_path):
    faint = art(tile(0), __opacity=0.5, __pxTotalOffsetX=3, __pxTotalOffsetY=2)
    picture = map_picture(only(tmp_path, faint))
    expected, piece = PIL.Image.new("RGBA", (16, 16), "#102030"), noise(tmp_path / "b.png", 32, 16)
    piece[..., 3] = 128
    expected.alpha_composite(PIL.Image.fromarray(piece[:8, :8]), (3, 2))
    assert not differing(picture, expected).any()


@pytest.mark.gl
@pytest.mark.parametrize(
    ("mode", "box", "colours"),
    [
        ("Stretch", (0, 0, 16, 4), 32),
        ("FitInside", (12, 0, 16, 4), None),
        ("Cover", (0, 0, 16, 4), 16),
        ("Repeat", (0, 0, 16, 4), 32),
        ("NineSlice", (0, 0, 16, 4), 32),
        ("FullSizeCropped", (8, 0, 16, 4), 32),
        ("FullSizeUncropped", (8, 0, 16, 8), 64),
    ],
)
def test_an_entitys_tile_fills_it_as_its_definition_says(tmp_path, mode, box, colours):
    thing = entity("Sign", "s", 16, 0, 16, 4, __pivot=[1, 0], __tile=rect(), defUid=1)
    kinds = [{"uid": 1, "tileRenderMode": mode, "nineSliceBorders": [1, 1, 1, 1]}]
    picture = map_picture(only(tmp_path, things(thing), entities=kinds))
    shown = (np.array(picture) != (16, 32, 48, 255)).any(axis=2)
    assert PIL.Image.fromarray(shown).getbbox() == box
    assert colours in (None, len(picture.crop(box).getcolors()))


def test_an_aseprite_file_is_a_tileset(tmp_path):
    picture = Image(noise(tmp_path / "b.png", 32, 16))
    (tmp_path / "a.aseprite").write_bytes(aseprite(picture.size, [layer(), cel(picture)]))
    made = only(tmp_path, art(tile(5)), tileset={"relPath": "a.aseprite"})
    assert made.tiles[made.layer("Art").cells[0, 0]].image == picture.crop(8, 8, 8, 8)


def test_a_missing_image_matters_only_if_a_level_uses_it(tmp_path):
    assert only(tmp_path, art(), tileset={"relPath": "gone.png"})
    with pytest.raises(BadFile, match=r"can't find 'gone\.png'"):
        only(tmp_path, art(tile(0)), tileset={"relPath": "gone.png"})


def test_levels_know_their_places_and_neighbours(tmp_path):
    places = {"A": (0, 0), "B": (16, 4), "C": (-16, 16), "D": (8, -8), "Far": (99, 0)}
    rooms = [level(name, at=at) for name, at in places.items()]
    levels = Levels.load(write_project(tmp_path, level("Loft", worldDepth=1), *rooms))
    assert levels.neighbours("A") == {"Loft": ">", "B": "e", "C": "sw", "D": "o"}
    assert levels.area("B") == (16, 4, 16, 16)
    assert [levels.at((1, 1)).name, levels.at((1, 1), near="B").name] == ["Loft", "A"]
    assert levels.at((60, 0)) is None


@pytest.mark.gl
def test_worlds_keep_their_levels_apart(tmp_path):
    def world(name, layout):
        rooms = [level(room, iid=name + room, at=(-1, -1)) for room in ("Start", f"{name}End")]
        return {"identifier": name, "worldLayout": layout, "levels": rooms}

    worlds = [world("Sea", "LinearHorizontal"), world("Sky", "LinearVertical")]
    levels = Levels.load(file := write_project(tmp_path, worlds=worlds))
    assert list(levels) == ["Sea/Start", "SeaEnd", "Sky/Start", "SkyEnd"]
    assert levels.neighbours("Sky/Start") == {"SkyEnd": "s"}
    assert levels["Sea/SeaEnd"].position == (16, 0)
    sizes = [picture_of(exhibit_of(file, level=name)).size for name in (None, "Sky", "SkyEnd")]
    assert sizes == [(32, 16), (16, 32), (16, 16)]


def test_a_project_is_read_again_after_one_of_its_files_has_changed(tmp_path):
    levels = Levels.load(file := write_full_project(tmp_path))
    assert Levels.load(file) is levels
    cave = tmp_path / "art/Cave.ldtkl"
    cave.write_text(cave.read_text().replace('"Door"', '"Hatch"'))
    assert Levels.load(file)["Cave"].objects("Hatch")


def summary(levels):
    return [
        (name, [(each.name, each.objects, each.image, str(each.cells)) for each in made.layers])
        for name, made in levels.items()
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_read_alike(tmp_path, encoding):
    clean = summary(Levels.load(file := write_full_project(tmp_path)))
    for each in file, tmp_path / "art/Cave.ldtkl":
        text = each.read_text().replace("art/", "ART\\\\").replace("sheet.png", "Sheet.PNG")
        each.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert summary(Levels.load(tmp_path / "GAME.LDtk")) == clean


def test_the_wrong_loader_names_the_right_one(tmp_path):
    with pytest.raises(BadFile, match=r"an LDtk project, .* Use Levels\.load"):
        TiledMap.load(write_full_project(tmp_path))
    with pytest.raises(BadFile, match=r"one level of an LDtk project.*project's \.ldtk"):
        Levels.load(tmp_path / "art/Cave.ldtkl")


@pytest.mark.parametrize(
    ("layers", "options", "expected"),
    [
        ([art(tile(8))], {}, "level 'A', layer 'Art': It shows tile 8"),
        ([art(tile(0, f=9))], {}, r"levels\[0\].layerInstances\[0\].gridTiles\[0\].f is wrong"),
        ([art(*[tile(0)] * 300)], {}, "stacked over 256 high"),
        ([art(size=(9999, 9999))], {}, "over the limit of 16,777,216"),
        ([art(*[tile(0)] * 9, size=(4096, 4096))], {}, "over 67,108,864 cells"),
        ([art(tile(0))], {"tileset": {"pxWid": 4000, "pxHei": 4000}}, "over 131,072 tiles"),
        ([art()], {"toc": json.loads("[" * 70 + "]" * 70)}, "nested over 64 deep"),
    ],
)
def test_faults_and_excesses_are_refused_by_name(tmp_path, layers, options, expected):
    with pytest.raises(BadFile, match=expected):
        only(tmp_path, *layers, **options)


@pytest.mark.parametrize("wrong", [{"scale": [4, -1]}, {"cropRect": [0, 0, -4, 4]}])
def test_a_background_of_negative_size_is_refused(tmp_path, wrong):
    place = {"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 4, 4]} | wrong
    with pytest.raises(BadFile, match=next(iter(wrong))):
        Levels.load(write_project(tmp_path, level("A", bgRelPath="sheet.png", __bgPos=place)))
