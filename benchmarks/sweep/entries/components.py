"""Each built-in component and its system: its whole life, and its snapshots, saves and loads."""

from math import isqrt

import numpy as np

from engine import (
    Ambient,
    Animated,
    Box,
    Clip,
    Crowd,
    Damaging,
    Destructible,
    Emit,
    Emitter,
    GoTo,
    Gravity,
    Grid,
    GridMover,
    Image,
    Label,
    Lifetime,
    Light,
    Markup,
    Mask,
    Material,
    NormalMaps,
    Occluder,
    Parent,
    PathFollower,
    Platformer,
    Position,
    Rect,
    Rotation,
    ScreenWrap,
    Script,
    Solid,
    Sprite,
    Still,
    Swarm,
    Text,
    Tile,
    TileCollider,
    TileLayer,
    TileMap,
    Tileset,
    Tween,
    Typewriter,
    Velocity,
    Wait,
    WaitFor,
    YSorted,
    animate,
    crowd_separate,
    expire,
    follow_parents,
    follow_paths,
    grid_move,
    land_platformers,
    mask_damage,
    move,
    move_swarms,
    run_platformers,
    run_scripts,
    run_tweens,
    screen_wrap,
    tile_collision,
    tr,
    typewrite,
    update_particles,
)

from ..scenes import DOT, Ping, each, frames_of, game_with, spot
from ..timing import linear

BLINK = Clip([DOT, DOT.flipped(x=True)], 0.02)
AREA = Rect(-10, -10, 400, 400)
GROUND = [move, tile_collision]
PARTICLES = [update_particles, move_swarms]
BAR = Image.solid(24, 8)
GRID = Grid(20, (-10, -10))


def _floor(world, n):
    side = isqrt(n) + 2
    tileset = Tileset([Tile(Image.solid(4, 4), solid=True)])
    cells = np.zeros((side * 5, side * 5), np.uint32)
    cells[2::5] = 1
    world.spawn(TileMap(tileset, [TileLayer(cells)]))
    world.add_resource(Gravity())


def _dark(world, n):
    world.add_resource(Ambient())
    world.add_resource(NormalMaps({DOT: DOT}))


def _sorted(world, n):
    world.add_resource(YSorted())


def _sprite(**options):
    return Sprite(DOT, **options)


# A name, the systems, and the parts of the entity numbered e. Then what else the scene needs.
KINDS = [
    ("movers", [move, screen_wrap], lambda e: [Velocity(9, 9), ScreenWrap(AREA), _sprite()]),
    ("still", [], lambda e: [Still(), _sprite()]),
    ("sorted", [move], lambda e: [Velocity(0, e % 9), Rotation(e), _sprite()], _sorted),
    ("layers", [], lambda e: [_sprite(layer=e, tint=(e % 256, 0, 0), multiply=e % 2 == 0)]),
    ("images", [], lambda e: [Sprite(Image.solid(3, 3, (e % 256, e // 256, 0)))]),
    ("materials", [], lambda e: [_sprite(), Material.dissolve(e % 9 / 9)]),
    ("texts", [], lambda e: [Text(f"Score {e}")]),
    ("markup", [], lambda e: [Text(Markup("[gold]{n}[/] coins", n=e), outline="black")]),
    ("typewriters", [typewrite], lambda e: [Text(tr("Coin {n}", n=e)), Typewriter(200)]),
    ("animated", [animate], lambda e: [Animated(BLINK), _sprite()]),
    ("lifetimes", [expire], lambda e: [Lifetime(0.05, Ping()), _sprite()]),
    ("children", [follow_parents], lambda e: [_sprite(), *[Parent(1, inherit=True)] * (e > 1)]),
    ("chain", [follow_parents], lambda e: [_sprite(), *[Parent(e - 1, (1, 0))] * (e > 1)]),
    ("grid_movers", [grid_move], lambda e: [GridMover(GRID, 30, (1, 0))]),
    ("paths", [follow_paths], lambda e: [PathFollower([spot(e), spot(e - 1)], 600)]),
    ("crowd", [crowd_separate], lambda e: [Crowd(11)]),
    (
        "emitters",
        PARTICLES,
        lambda e: [Emitter(rate=60, colour=(e % 256, 0, 0))],
    ),
    (
        "fading",
        PARTICLES,
        lambda e: [Emitter(colour=[(e % 256, e // 256, 0), "red"])],
    ),
    ("swarms", [move_swarms], lambda e: [_swarm(e)]),
    ("lights", [], lambda e: [Light(30) if e % 2 else Occluder(), Box(6, 6)], _dark),
    ("colliders", GROUND, lambda e: [Box(4, 4), Velocity(9), TileCollider()], _floor),
    (
        "platformers",
        [run_platformers, move, tile_collision, land_platformers],
        lambda e: [Box(4, 4), Velocity(), Platformer(player=None, run=1)],
        _floor,
    ),
    (
        "solids",
        GROUND,
        lambda e: [Box(18, 18), Velocity(e % 3 * 90), Solid() if e % 2 else TileCollider()],
    ),
    (
        "crates",
        GROUND,
        lambda e: [Box(19, 4), Velocity(e % 2 * 90), Solid(pushable=True), TileCollider()],
        _floor,
    ),
    (
        "damage",
        [mask_damage],
        lambda e: [Mask.solid(24, 8), Sprite(BAR), Destructible() if e % 2 else Damaging()],
    ),
    (
        "scripts",
        [run_scripts, run_tweens],
        lambda e: [
            Script(Label("top"), Tween(Position, 0.01, x=0), Emit(Ping(e)), GoTo("top", 1), Wait(0))
            if e % 2
            else Script(WaitFor(Ping, value=e - 1))
        ],
    ),
]


def _swarm(e):
    swarm = Swarm(DOT)
    swarm.add(*spot(e), 1, 1, count=4)
    return swarm


def add_kind(name, systems, parts, prepare=None, small=20):
    def game(n):
        def scene(world):
            for e in range(1, n + 1):
                world.spawn(Position(*spot(e - 1)), *parts(e))
            if prepare:
                prepare(world, n)
            world.add_systems(systems)

        return game_with(scene)

    def life(n):
        def run():
            sim = game(n).simulate()
            frame = frames_of(sim)
            frame(), frame(), frame()
            each(n // 2, lambda e: sim.world.despawn(2 * e))()
            frame()

        return run

    def state(n):
        sim = game(n).simulate()

        def run():
            sim.world.save()
            sim.step()
            snapshot = sim.snapshot()
            sim.step()
            sim.restore(snapshot)
            sim.step()
            sim.world.load()
            sim.step()

        return run

    linear(small, once=True, name=name)(life)
    linear(small // 2, once=True, name=f"{name}_saved")(state)


for kind in KINDS:
    add_kind(*kind)
