from fractions import Fraction
from random import Random

import pytest

from engine.core.errors import BadValue
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.motion.grid import Grid, GridMover, TileLeaving, TileReached, grid_move
from engine.features.motion.position import Position
from engine.features.motion.wrap import ScreenWrap, screen_wrap

GRID = Grid(40)
BOARD = Rect(0, 0, 800, 640)
LEFT, RIGHT, UP, DOWN = Grid.DIRECTIONS.values()


def walker(tile=(5, 5), direction=RIGHT, speed=200, wrap=True, **options):
    world = World()
    mover, position = GridMover(GRID, speed, direction, **options), Position(*GRID.center(tile))
    world.spawn(mover, position, *[ScreenWrap(BOARD)] * wrap)
    world.add_systems(grid_move, screen_wrap)
    return world, mover, position


def reached(world):
    return [event.tile for event in world.events(TileReached)]


def test_pixels_and_tiles_convert_on_both_sides_of_zero():
    assert [GRID.tile_at(p) for p in [(0, 0), (39, 40), (-1, -41)]] == [(0, 0), (0, 1), (-1, -2)]
    assert GRID.center((3, -1)) == (140, -20)
    assert GRID.tile_at(Position(140, -20)) == (3, -1)


def test_a_grid_with_an_origin_counts_from_it():
    grid = Grid(16, origin=(8, 30))
    assert grid.center((0, 0)) == (16, 38)
    assert grid.tile_at((7.9, 30)) == (-1, 0)
    assert grid.neighbour((0, 0), LEFT) == (-1, 0)
    assert grid.neighbour((0, 0), LEFT, Rect(8, 30, 160, 160)) == (9, 0)


def test_a_mover_crosses_a_tile_in_twelve_even_steps():
    world, _, position = walker()
    for tick in range(1, 13):
        assert not reached(world)
        world.step()
        assert (position.x, position.y) == (pytest.approx(220 + tick * 10 / 3), 220)
    assert (position, reached(world)) == (Position(260, 220), [(6, 5)])


def test_a_turn_waits_for_the_next_centre_and_the_distance_left_goes_the_new_way():
    world, mover, position = walker(speed=900)
    world.step()
    mover.turn(DOWN)
    world.step()
    assert position == Position(250, 220)
    world.step()
    assert position == Position(260, 225)


def test_up_then_left_within_one_step_are_taken_at_one_centre_each():
    world, mover, _ = walker(can_reverse=False)
    world.step()
    assert mover.turn(UP) and mover.turn(LEFT)
    world.step(35)
    assert reached(world) == [(6, 5), (6, 4), (5, 4)]


def test_reversing_is_refused_on_request_even_after_a_stop():
    world, mover, _ = walker(can_reverse=False)
    assert not mover.turn(LEFT)
    world.step()
    mover.stop()
    world.step(20)
    assert not mover.turn(LEFT)
    assert mover.turn(UP)
    assert not mover.turn(DOWN)


def test_a_mover_may_reverse_by_default():
    world, mover, _ = walker()
    world.step()
    mover.turn(LEFT)
    world.step(23)
    assert reached(world) == [(6, 5), (5, 5)]


def test_a_held_key_queues_one_turn_and_the_queue_has_a_limit():
    _, mover, _ = walker(max_turns=2)
    accepted = [mover.turn(way) for way in (RIGHT, UP, UP, LEFT, DOWN)]
    assert accepted == [False, True, False, True, False]
    assert mover.turns == [UP, LEFT]


def test_a_stopped_mover_stands_on_the_next_centre_until_it_is_turned():
    world, mover, position = walker(speed=210)
    world.step()
    mover.turn(UP)
    mover.stop()
    world.step(100)
    assert (position, mover.direction) == (Position(260, 220), None)
    mover.turn(RIGHT)
    world.step()
    assert position == Position(263.5, 220)


def test_asking_to_go_on_cancels_a_stop():
    world, mover, _ = walker()
    world.step()
    mover.stop()
    assert mover.turn(RIGHT)
    world.step(23)
    assert reached(world) == [(6, 5), (7, 5)]


@pytest.mark.parametrize("speed", [7, 200, 2400, 100_000])
def test_a_handler_stops_a_mover_at_a_wall_at_any_speed(speed):
    world, mover, position = walker(speed=speed)
    world.on(TileLeaving, lambda _, event: event.toward == (8, 5) and mover.stop())
    world.step(800)
    assert position == Position(*GRID.center((7, 5)))


def test_a_handler_steers_at_each_of_several_tiles_in_one_tick():
    world, mover, position = walker(speed=40 * 60 * 4)
    route, seen = [DOWN, LEFT, DOWN, DOWN], []

    def steer(world, event):
        seen.append((position.x, position.y))
        mover.turn(route.pop(0))

    world.on(TileReached, steer)
    world.step()
    assert reached(world) == [(6, 5), (6, 6), (5, 6), (5, 7)]
    assert seen == [GRID.center(tile) for tile in reached(world)]


@pytest.mark.parametrize("kind", [TileReached, TileLeaving])
def test_a_handler_may_despawn_the_mover(kind):
    world, _, _ = walker(speed=10_000)
    world.on(kind, lambda world, event: world.despawn(event.entity))
    world.step(2)
    assert len(world.events(kind)) == 1


def test_a_handler_teleports_a_mover_and_it_goes_on_from_there():
    world, _, position = walker(speed=3000)
    world.on(TileReached, lambda *_: position.teleport(*GRID.center((1, 9))))
    world.step()
    assert position == Position(70, 380)


def test_a_mover_placed_off_centre_starts_on_the_tile_under_it():
    world, mover, position = walker(direction=None)
    position.teleport(-1, 41)
    world.step()
    assert (mover.tile, position) == ((19, 1), Position(780, 60))


@pytest.mark.parametrize(
    ("start", "way", "end"),
    [((0, 3), LEFT, (19, 3)), ((19, 3), RIGHT, (0, 3)), ((3, 0), UP, (3, 15)),
     ((3, 15), DOWN, (3, 0))],
)  # fmt: skip
def test_crossing_an_edge_takes_as_long_as_any_other_step(start, way, end):
    world, _, position = walker(start, way)
    world.step(12)
    assert (reached(world), position) == ([end], Position(*GRID.center(end)))
    assert world.events(TileLeaving)[0].toward == end


def test_without_a_wrap_tiles_go_on_past_zero():
    world, _, _ = walker((0, 0), LEFT, wrap=False)
    world.step(24)
    assert reached(world) == [(-1, 0), (-2, 0)]


@pytest.mark.parametrize("seed", range(6))
def test_the_distance_covered_is_exact_however_long_the_run(seed):
    speed = Fraction(Random(seed).randrange(1, 3_000_000), 1000)
    world, _, position = walker((0, 0), speed=float(speed))
    world.step(3000)
    travelled = speed * 50
    assert len(reached(world)) == travelled // 40
    assert position.x == pytest.approx(float((20 + travelled) % 800), abs=1e-12)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Grid(0), "size"),
        (lambda: Grid(float("nan")), "size"),
        (lambda: GridMover(40, 200), "Grid"),
        (lambda: GridMover(GRID, -1), "speed"),
        (lambda: GridMover(GRID, float("inf")), "speed"),
        (lambda: GridMover(GRID, 1, (1, 1)), "direction"),
        (lambda: GridMover(GRID, 1).turn("left"), "direction"),
    ],
)
def test_mistakes_are_refused_at_the_call(mistake, message):
    with pytest.raises(BadValue, match=message):
        mistake()


def test_a_wrap_area_that_cuts_through_tiles_is_refused():
    world = World()
    world.spawn(GridMover(GRID, 200), Position(), ScreenWrap(Rect(0, 0, 810, 640)))
    with pytest.raises(BadValue, match="edges of tiles"):
        world.run(grid_move)
