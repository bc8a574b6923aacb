from dataclasses import dataclass, field
from itertools import pairwise

import pytest

from engine import (
    Animated,
    BadType,
    BadValue,
    Chosen,
    Clip,
    Emit,
    Emitter,
    Game,
    Image,
    Lifetime,
    Menu,
    Position,
    Script,
    Sprite,
    Swarm,
    TileMap,
    Tileset,
    Velocity,
    Wait,
    World,
    draw_polygon,
    draw_rect,
    drives,
    standard_systems,
    tween,
)
from engine.core.draw_list import draw_list
from engine.core.pace import Pace, real_time
from engine.render.tracker import Tracker
from engine.runtime.live.driver import Driver
from engine.testing import check_determinism

DOT = Image.solid(2, 2)


@dataclass
class Rang: ...


@dataclass
class Heard:
    presses: list = field(default_factory=list)
    clicks: list = field(default_factory=list)


def listen(world):
    heard = world.resource(Heard)
    heard.presses += [(a, world.input.held(a)) for a in world.input.presses]
    if world.input.pressed("click"):
        heard.clicks.append(world.input.mouse)


def busy(world):
    world.add_resource(Heard())
    world.spawn(Position(), Velocity(60, 0), Emitter())
    clip = Clip([DOT, Image.solid(3, 3), Image.solid(4, 4)], 0.3)
    tweened = world.spawn(Position(), Sprite(DOT), Animated(clip), Lifetime(9))
    tween(world, tweened, Position, 2, y=100)
    world.spawn(Script(Wait(0.4), Emit(Rang())))
    world.after(0.45, Rang())
    world.add_systems(listen, standard_systems)


GAME = Game("Busy", busy)


def seen(sim):
    world = sim.world
    swarms = [swarm.x.tolist() for _, swarm in world.query(Swarm)]
    return world.tick, world.components(1)[0], world.components(2)[:4], swarms, sim.events(Rang)


@pytest.mark.parametrize("scale", [0.1, 0.25, 1 / 3, 0.5, 0.7, 1.5, 3])
def test_the_game_is_the_same_at_any_speed(scale):
    scaled, plain = GAME.simulate(), GAME.simulate()
    scaled.world.time_scale = scale
    scaled.step(60)
    plain.step(round(60 * scale))
    assert scaled.ticks == 60
    assert seen(scaled) == seen(plain)


def test_a_bare_world_follows_it_too():
    world = World()
    world.time_scale = 0.5
    world.step(60)
    assert (world.tick, world.time_scale) == (30, 0.5)


def test_a_hit_stop_lasts_in_the_players_time_and_leaves_no_trace():
    sim, plain = GAME.simulate(), GAME.simulate()
    sim.world.hit_stop(0.1)
    sim.world.hit_stop(0.05)
    sim.step(6)
    assert sim.world.tick == 0
    sim.step(4)
    plain.step(4)
    assert seen(sim) == seen(plain)
    assert not sim.world.has_resource(Pace)


def test_a_hit_stop_cuts_fast_forward_short():
    world = World()
    world.add_systems(lambda world: world.tick == 2 and world.hit_stop(0.05))
    world.time_scale = 5
    world.step(4)
    assert world.tick == 2
    world.step()
    assert world.tick == 7


@pytest.mark.parametrize("scale", [0, 0.05, 0.3, 4])
def test_each_press_is_seen_once(scale):
    sim = GAME.simulate()
    sim.world.time_scale = scale
    sim.world.hit_stop(0.1)
    for action in ("action", "action", "left", "action"):
        sim.tap(action)
        sim.step(2)
    sim.world.time_scale = 1
    sim.step(10)
    heard = sim.world.resource(Heard).presses
    assert sorted(heard) == [("action", True)] * 3 + [("left", True)]
    assert sim.world.input.down == ()


def test_a_click_that_waits_keeps_its_place():
    sim = GAME.simulate()
    sim.world.hit_stop(0.2)
    sim.point(5, 6)
    sim.tap("click")
    sim.step()
    sim.point(90, 90)
    sim.step(20)
    assert sim.world.resource(Heard).clicks == [(5, 6)]


@dataclass
class Jumper:
    jumps: int = 0


@drives(Jumper)
def jump(world):
    world.single(Jumper)[1].jumps += world.input.pressed("action")


def toggle(world):
    if world.input.pressed("pause"):
        world.time_scale = 1 - world.time_scale


@pytest.mark.parametrize("marked", [False, True])
def test_a_key_ends_a_full_stop(marked):
    def drift(world):
        world.get(1, Position).y += 60 * world.dt

    def scene(world):
        world.add_resource(Heard())
        world.spawn(Position(), Velocity(60, 0), Jumper())
        world.add_systems(real_time(toggle) if marked else toggle, drift, listen, standard_systems)

    sim = Game("Stop", scene).simulate()
    for action in ("pause", "action"):
        sim.tap(action)
        sim.step(30)
    assert sim.world.get(1, Position) == Position(1, 1)
    sim.tap("pause")
    sim.step(11)
    assert sim.world.get(1, Position) == Position(11, 11)
    assert sim.world.get(1, Jumper).jumps == 1
    assert sim.world.resource(Heard).presses.count(("action", True)) == 1


@pytest.mark.parametrize("scale", [0, 0.05, 5])
def test_menus_keep_to_the_players_time(scale):
    def scene(world):
        world.spawn(Menu(["One", "Two", "Three"]))
        world.add_systems(standard_systems)
        world.time_scale = scale

    sim = Game("Menu", scene).simulate()
    for action in ("down", "action"):
        sim.tap(action)
        sim.step(2)
    assert [event.item for event in sim.events(Chosen)] == ["Two"]
    sim.world.time_scale = 1
    sim.step(9)
    assert len(sim.events(Chosen)) == 1


def test_fast_forward_stops_at_a_change_of_scene():
    def scene(world):
        world.add_systems(lambda world: world.tick == 2 and world.push(busy))
        world.time_scale = 8

    sim = Game("Fast", scene).simulate()
    sim.step()
    assert [(world.tick, world.time_scale) for world in sim.worlds] == [(2, 8), (0, 1)]


def drawn(sim, frames, rate):
    driver, places = Driver(sim), []
    for _ in range(frames):
        driver.advance(1 / rate)
        tracker = sim.world.cache(Tracker)
        tracker.update(sim.world, driver.alpha)
        places.append(tracker.point(sim.world, 1))
    return places


@pytest.mark.parametrize("rate", [60, 144])
@pytest.mark.parametrize("scale", [0.1, 0.3, 1.5, 3])
def test_any_speed_is_drawn_smoothly(scale, rate):
    sim = GAME.simulate()
    sim.world.time_scale = scale
    xs = [x for x, _ in drawn(sim, 70, rate)[10:]]
    strides = [after - before for before, after in pairwise(xs)]
    assert strides == pytest.approx([60 * scale / rate] * 59, abs=1e-6)


@pytest.mark.gl
def test_a_moving_map_is_drawn_smoothly_in_slow_motion():
    def scene(world):
        tiles = TileMap(Tileset([Image.solid(8, 8, "red")]), [[1]])
        world.spawn(tiles, Position(), Velocity(240, 0))
        world.add_systems(standard_systems)
        world.time_scale = 0.25

    sim, lefts = Game("Map", scene).simulate(), []
    for _ in range(12):
        sim.step()
        lefts.append(sim.screenshot().convert("RGB").getbbox()[0])
    assert lefts[4:] == list(range(5, 13))


def test_what_a_real_time_system_moves_and_draws_shows_at_once():
    @real_time
    def cursor(world):
        world.get(1, Position).y = world.input.mouse[1]
        draw_polygon(world, [(0, 0), (1, 0), (1, 1)], "red")

    def scene(world):
        world.spawn(Position(), Velocity(60, 0))
        world.add_systems(cursor, standard_systems, lambda w: draw_rect(w, (0, 0, 1, 1), "red"))

    sim = Game("Cursor", scene).simulate()
    drawn(sim, 2, 60)
    marks = len(draw_list(sim.world).marks)
    sim.world.time_scale = 0.25
    drawn(sim, 2, 60)
    sim.world.time_scale = 0
    sim.point(0, 50)
    assert drawn(sim, 9, 60) == [(2.5, 50)] * 9
    assert (len(draw_list(sim.world).marks), len(draw_list(sim.world).extras)) == (marks, 1)


@pytest.mark.parametrize("way", ["restore", "load"])
def test_a_real_time_systems_shapes_dont_linger_after_going_back_to_a_full_stop(way):
    sim = Game("Cursor", pointing).simulate()
    sim.step(2)
    sim.world.time_scale = 0
    sim.step(2)
    marks, snapshot = list(draw_list(sim.world).marks), sim.snapshot()
    sim.world.save()
    sim.step(2)
    sim.restore(snapshot) if way == "restore" else sim.world.load()
    sim.step(3)
    assert sorted(draw_list(sim.world).marks) == sorted(marks)


def pointing(world):
    world.add_systems(real_time(lambda w: draw_rect(w, (*w.input.mouse, 2, 2), "white")))
    world.add_systems(lambda w: draw_rect(w, (0, 0, 1, 1), "red"))


def vary(world):
    if world.input.pressed("left"):
        world.time_scale = world.random.choice([0, 0.2, 1, 2.5])
    if world.input.pressed("action"):
        world.hit_stop(0.1)


def varied(world):
    busy(world)
    world.add_systems(vary)


def test_it_is_part_of_the_state():
    check_determinism(GAME, scene=varied, ticks=300)
    sim = GAME.simulate()
    sim.world.time_scale = 0.01
    sim.step()
    sim.tap("left")
    sim.step()
    sim.world.save()
    sim.step()
    sim.world.time_scale = 1
    sim.step(5)
    sim.world.load()
    sim.step(120)
    assert sim.world.time_scale == 0.01
    assert sim.world.resource(Heard).presses == [("left", True)]


@pytest.mark.parametrize("scale", [-1, 101, float("nan"), "2", None])
def test_what_is_no_speed_is_refused(scale):
    with pytest.raises((BadValue, BadType), match="time scale"):
        World().time_scale = scale
