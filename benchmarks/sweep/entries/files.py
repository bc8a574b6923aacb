"""What needs the desktop: files, OpenGL, and the libraries that a page lacks."""

from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from benchmarks.cases import fonts, maps, sheets
from engine import (
    Box,
    Circle,
    Image,
    Levels,
    Pin,
    Properties,
    RigidBody,
    Rotation,
    Sheet,
    Sound,
    Spring,
    Sprite,
    TiledLayer,
    TiledMap,
    TiledObject,
    TiledTile,
    TiledTileset,
    World,
    find_asset,
    move,
    move_bodies,
    spawn_map,
)
from engine.gym import Clone, GameEnv
from tests import ldtk_files, system_fonts

from ..scenes import DOT, SERIALS, each, game_of
from ..timing import flat, linear
from .assets import add_texts
from .components import add_kind

_SCRATCH = TemporaryDirectory()


def new_folder():
    folder = Path(_SCRATCH.name, f"{next(SERIALS)}")
    folder.mkdir()
    return folder


def _add_case(name, small, case, *options):
    """One of the benchmark's own cases, at the sweep's sizes."""

    @linear(small, name=name)
    def load(n):
        work = case(n, *options)
        return lambda: (work.tidy(), work.frame())


for kind in "aseprite", "json", "xml", "gif", "folder":
    _add_case(f"sheet_{kind}", 3, sheets.load_hesper, kind)
_add_case("bmfont", 30, fonts.bmfont_hesper)
_add_case("tiled_cells", 1000, maps.tiled_hesper)
_add_case("ldtk_cells", 300, maps.ldtk_hesper)

add_texts("ttf_words", lambda: system_fonts.font_for("Latin", 12), "some words ")
add_texts("ttf_two_ways", lambda: system_fonts.font_for("Latin", 12), "שלום (1) word ")

add_kind("rigid_bodies", [move, move_bodies], lambda e: [RigidBody(), Box(21, 8), Rotation()])
add_kind(
    "joints",
    [move, move_bodies],
    lambda e: [RigidBody(), Circle(4), (Pin if e % 2 else Spring)(e, e - 1 or None)],
)


@linear(5000, once=True)
def image_file(n):
    Image.solid(isqrt(n), isqrt(n)).to_pillow().save(file := new_folder() / "plain.png")
    return lambda: Image.load(find_asset(file))


@linear(10)
def frames_by_name(n):
    names = {f"frame {i}": i for i in range(n)}
    return lambda: list(map(Sheet([DOT] * n, {}, names).frame, names))


@linear(5000, once=True)
def sound_file(n):
    soundfile.write(file := new_folder() / "noise.wav", np.arange(n) % 99 / 99, 44100)
    return lambda: Sound.load(file).frames(0, n)


def write_tiled(n):
    """A map of n solid objects with properties, and a tileset of as many tiles."""
    folder, note = new_folder(), '<properties><property name="a" value="b"/></properties>'
    DOT.to_pillow().save(folder / "dot.png")
    cell = 'tilewidth="8" tileheight="8"'
    tiles = "".join(f'<tile id="{i}">{note}<image source="dot.png"/></tile>' for i in range(n))
    (folder / "set.tsx").write_text(f'<tileset name="set" {cell} columns="0">{tiles}</tileset>')
    things = "".join(
        f'<object id="{i}" name="n{i}" gid="{i}" x="{i}" y="8" width="8" height="8">{note}</object>'
        for i in range(1, n + 1)
    )
    (folder / "map.tmx").write_text(
        f'<map orientation="orthogonal" width="9" height="9" {cell}>'
        '<tileset firstgid="1" source="set.tsx"/>'
        f'<objectgroup id="1" name="things">{things}</objectgroup></map>'
    )
    return folder / "map.tmx"


@linear(20, once=True)
def tiled_objects(n):
    file = write_tiled(n)

    def run():
        loaded, _ = TiledMap.load(file), TiledTileset.load(file.with_name("set.tsx"))
        layer: TiledLayer = loaded.layer("things")
        for thing in layer.objects:
            found: TiledObject = loaded.object(thing.id)
            tile: TiledTile = found.tile
            properties: Properties = tile.properties
            properties.get("a"), loaded.object(thing.name)
        spawn_map(World(), loaded)

    return run


@linear(4, once=True)
def ldtk_levels(n):
    def level(i):
        coin = ldtk_files.things(ldtk_files.entity("Coin", f"coin {i}"))
        return ldtk_files.level(f"L{i}", coin, at=(16 * i, 0))

    file = ldtk_files.write_project(new_folder(), *map(level, range(n)))

    def run():
        levels = Levels.load(file)
        for i, name in enumerate(levels):
            levels[name], levels.neighbours(name), levels.at((16 * i, 0))
            levels.object(f"coin {i}")

    return run


@linear(30)
def drawing_through_opengl(n):
    sim = game_of(n).simulate()
    each(n // 3, lambda e: sim.world.add(e, Sprite(DOT, layer=e, multiply=e % 2 == 0)))()
    return lambda: (sim.step(), sim.draw(), sim.screenshot())


def _environment(n):
    return GameEnv(game_of(n, status=lambda world: {"score": world.tick}))


@linear(20)
def gymnasium_among_many_entities(n):
    env = _environment(n)

    def run():
        env.reset(seed=1)
        clone: Clone = env.clone_state()
        env.step(0)
        env.restore_state(clone)

    return run


@flat(20)
def gymnasium_late_in_an_episode(n):
    env = _environment(3)
    env.reset(seed=1)
    each(n, lambda i: env.step(i % 2))()
    return lambda: (clone := env.clone_state(), env.step(0), env.restore_state(clone))
