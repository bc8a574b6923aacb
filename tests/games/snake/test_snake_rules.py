import pytest

from engine import GridMover, Input, Position, World, grow_tail, tail_of
from games.snake.bot import NEIGHBOURS, autopilot, bits, distance
from games.snake.mazes import GRID, MAZES, TILES
from games.snake.rules import (
    SPEEDS,
    START,
    Apple,
    Ate,
    Ended,
    Phase,
    Round,
    Setup,
    Snake,
    Star,
    StarMissed,
    add_rules,
    serve,
)

STEP = 8
"""Ticks to a tile at the Normal speed."""


def new_game(maze="Meadow", speed="Normal", apple=(0, 0), seed=0):
    world = World(seed)
    add_rules(world, Setup(speed, maze))
    if apple:
        put_apple(world, apple)
    return world


def put_apple(world, tile):
    world.add(world.single(Apple)[0], Apple(tile, 0), Position(*GRID.center(tile)))


def press(world, *actions, ticks=1):
    world.input = Input(down=actions, presses=actions)
    world.step()
    world.input = Input()
    world.step(ticks - 1)


def body(world):
    return world.single(Snake)[1].tiles


def phase(world):
    return world.resource(Round).phase


def lengthen(world, count):
    for _ in range(count):
        grow_tail(world, world.single(Snake)[0])
        column, row = body(world)[-1]
        body(world).append((column - 1, row))


def test_the_snake_waits_for_a_direction_other_than_backwards():
    world = new_game()
    press(world, "left", ticks=100)
    assert (body(world), phase(world)) == (START, Phase.WAITING)
    press(world, "down", ticks=STEP)
    assert body(world) == [(7, 7), *START[:-1]]


@pytest.mark.parametrize("speed", SPEEDS)
def test_each_speed_covers_its_tiles_a_second_and_wraps(speed):
    world = new_game(speed=speed)
    press(world, "right", ticks=120)
    assert body(world)[0] == ((7 + 2 * SPEEDS[speed]) % 20, 6)


def test_an_apple_scores_grows_the_snake_and_is_replaced():
    world = new_game(apple=(8, 6))
    press(world, "right", ticks=STEP)
    assert body(world) == [(8, 6), *START]
    assert len(tail_of(world, world.single(Snake)[0])) == 4
    assert world.resource(Round).score == 10
    assert world.single(Apple)[1].tile not in body(world)


def test_up_then_left_within_one_step_is_a_u_turn():
    world = new_game()
    press(world, "right")
    press(world, "up", "left", ticks=3 * STEP - 1)
    assert body(world)[:3] == [(7, 5), (8, 5), (8, 6)]
    assert phase(world) is Phase.PLAYING


def test_reversing_is_ignored():
    world = new_game()
    press(world, "right")
    press(world, "left", ticks=2 * STEP - 1)
    assert (body(world)[0], phase(world)) == ((9, 6), Phase.PLAYING)


def test_a_wall_ends_the_game_once_and_keys_then_do_nothing():
    world = new_game("Garden")
    press(world, "up", ticks=100)
    press(world, "left", ticks=100)
    assert (body(world)[0], phase(world)) == ((7, 1), Phase.CRASHED)
    assert world.events(Ended) == [Ended(won=False)]


def test_a_turn_that_comes_a_moment_late_still_saves_the_snake():
    world = new_game("Garden")
    press(world, "up", ticks=5 * STEP + 5)
    assert world.single(GridMover)[1].direction is None
    press(world, "left", ticks=2 * STEP)
    assert (body(world)[0], phase(world)) == ((5, 1), Phase.PLAYING)


@pytest.mark.parametrize(("extra", "outcome"), [(0, Phase.PLAYING), (1, Phase.CRASHED)])
def test_the_head_may_follow_the_tip_of_the_tail_but_not_bite_the_body(extra, outcome):
    world = new_game()
    lengthen(world, extra)
    press(world, "up", "left", "down", ticks=5 * STEP)
    assert phase(world) is outcome


def test_the_fifth_apple_brings_a_star_that_runs_out():
    world = new_game(apple=(8, 6))
    world.resource(Round).apples = 4
    press(world, "right", ticks=STEP)
    _, star = world.single(Star)
    star.tile = (0, 1)
    put_apple(world, (0, 0))
    assert star.points == 100
    world.step(40 * STEP - 2)
    assert star.points == 10
    world.step()
    assert not world.query(Star)
    assert world.events(StarMissed) == [StarMissed((0, 1))]


def test_a_star_scores_by_its_time_left_and_does_not_feed():
    world = new_game()
    world.spawn(Star((8, 6), 100, 57))
    press(world, "right", ticks=STEP)
    assert [event.points for event in world.events(Ate)] == [50]
    assert (world.resource(Round).score, len(body(world))) == (50, 4)


def test_food_on_the_last_free_tile_wins():
    world = new_game(apple=(8, 6))
    body(world)[1:] = [tile for tile in TILES if tile not in [(7, 6), (8, 6)]]
    press(world, "right", ticks=10 * STEP)
    assert (len(body(world)), phase(world)) == (320, Phase.WON)
    assert world.events(Ended) == [Ended(won=True)]


def test_the_last_apple_takes_the_place_of_a_star():
    world = new_game()
    world.despawn(world.single(Apple)[0])
    body(world)[:] = TILES[1:]
    world.spawn(Star(TILES[0], 100, 100))
    serve(world)
    assert (world.single(Apple)[1].tile, world.count(Star)) == (TILES[0], 0)


@pytest.mark.parametrize("maze", MAZES)
def test_a_maze_has_a_clear_start_no_dead_end_and_no_closed_room(maze):
    free = set(TILES) - MAZES[maze]
    assert free >= {*START, (8, 6), (9, 6), (10, 6)}
    for tile in free:
        assert len(free.intersection(NEIGHBOURS[tile].values())) >= 2
        assert distance(START[0], tile, bits(free)) < len(TILES)


@pytest.mark.parametrize(
    ("maze", "speed"), list(zip(MAZES, [*SPEEDS, "Wild", "Wild"], strict=True))
)
def test_the_bot_eats_steadily_and_food_lands_only_on_free_tiles(maze, speed):
    world = new_game(maze, speed, apple=None, seed=3)
    for _ in range(round(1000 * 60 / SPEEDS[speed])):
        actions = autopilot(world)
        assert set(actions) <= GRID.DIRECTIONS.keys()
        press(world, *actions)
        food = [row[1].tile for row in (*world.query(Apple), *world.query(Star))]
        assert len(set(food) - MAZES[maze] - set(body(world))) == len(food)
    assert phase(world) is Phase.PLAYING
    assert world.resource(Round).apples >= 35
