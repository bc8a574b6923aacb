from dataclasses import dataclass
from random import Random

import pytest

from engine.core.errors import BadValue, NotFound
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.motion.grid import Grid, GridMover, TileLeaving, TileReached, grid_move
from engine.features.motion.position import Position
from engine.features.motion.tail import TailSegment, grow_tail, tail_follow, tail_of
from engine.features.motion.wrap import ScreenWrap, screen_wrap

GRID = Grid(40)
BOARD = Rect(0, 0, 800, 640)
LEFT, RIGHT, UP, DOWN = Grid.DIRECTIONS.values()


@dataclass
class Scale:
    shade: int


def snake(tile=(5, 5), direction=RIGHT, speed=200, length=3):
    world = World()
    mover = GridMover(GRID, speed, direction, can_reverse=False)
    head = world.spawn(mover, Position(*GRID.center(tile)), ScreenWrap(BOARD))
    for _ in range(length):
        grow_tail(world, head)
    world.add_systems(grid_move, tail_follow, screen_wrap)
    return world, head, mover


def points(world, head):
    positions = [world.get(entity, Position) for entity in (head, *tail_of(world, head))]
    return [(position.x, position.y) for position in positions]


def gap(a, b):
    """The distance along the axes, by the shorter way round the board."""
    dx, dy = abs(a[0] - b[0]) % 800, abs(a[1] - b[1]) % 640
    return min(dx, 800 - dx) + min(dy, 640 - dy)


def test_a_new_tail_lies_straight_behind_its_head_through_the_wrap():
    world, head, _ = snake((1, 0))
    assert points(world, head) == [(60, 20), (20, 20), (780, 20), (740, 20)]


def test_a_segment_gets_the_given_components_its_leader_and_the_wrap():
    world, head, _ = snake(length=1)
    segment = grow_tail(world, head, Scale(3))
    assert world.get(segment, Scale) == Scale(3)
    assert world.get(segment, TailSegment).leader == tail_of(world, head)[0]
    assert world.get(segment, ScreenWrap).area == BOARD


@pytest.mark.parametrize("way", Grid.DIRECTIONS.values())
def test_every_segment_follows_through_an_edge_with_no_jump_or_pause(way):
    world, head, _ = snake((10, 8), way)
    for _ in range(240):
        before = points(world, head)
        world.step()
        for old, new in zip(before, points(world, head), strict=True):
            assert gap(old, new) == pytest.approx(10 / 3)
            assert BOARD.contains(new)


@pytest.mark.parametrize("speed", [13.7, 200, 2400, 9001])
def test_each_segment_stays_one_tile_of_path_behind_its_leader(speed):
    world, head, mover = snake(speed=speed)
    chance, path = Random(speed), [(2, 5), (3, 5), (4, 5), (5, 5)]

    def wander(world, event):
        path.append(event.toward)
        mover.turn(chance.choice([LEFT, RIGHT, UP, DOWN]))
        if chance.random() < 0.05 and world.count() < 9:
            grow_tail(world, head)

    def along(distance):
        steps, offset = divmod(distance, 40)
        (x, y), (to_x, to_y) = path[int(steps)], path[min(int(steps) + 1, len(path) - 1)]
        dx, dy = (to_x - x + 1) % 20 - 1, (to_y - y + 1) % 16 - 1
        return x * 40 + 20 + dx * offset, y * 40 + 20 + dy * offset

    world.on(TileLeaving, wander)
    for tick in range(1, 10_001):
        world.step()
        travelled = 120 + speed * tick / 60
        for place, point in enumerate(points(world, head)):
            assert gap(point, along(travelled - 40 * place)) < 1e-6


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ((5, 5), [(260, 230), (230, 220), (190, 220), (150, 220), (110, 220)]),
        ((19, 15), [(20, 630), (790, 620), (750, 620), (710, 620), (670, 620)]),
    ],
    ids=["corner", "edge"],
)
def test_a_segment_grown_on_a_corner_or_an_edge_appears_on_the_path(start, expected):
    world, head, mover = snake(start)
    world.on(TileReached, lambda world, event: grow_tail(world, head))
    world.step()
    mover.turn(DOWN)
    world.step(14)
    assert points(world, head) == expected


def test_a_segment_grown_while_the_tip_rounds_a_corner_is_on_the_old_path():
    world, head, mover = snake(length=1)
    world.step(12)
    mover.turn(DOWN)
    world.step(15)
    grow_tail(world, head)
    assert points(world, head) == [(260, 270), (260, 230), (230, 220)]


def test_segments_with_no_path_yet_wait_where_it_begins_and_then_unroll():
    world, head, mover = snake(direction=None)
    assert set(points(world, head)) == {(220, 220)}
    mover.turn(DOWN)
    world.step(18)
    assert points(world, head) == [(220, 280), (220, 240), (220, 220), (220, 220)]
    world.step(30)
    assert points(world, head) == [(220, 380), (220, 340), (220, 300), (220, 260)]


def test_a_teleported_head_takes_its_tail_along():
    world, head, _ = snake()
    world.get(head, Position).teleport(60, 60)
    world.step(12)
    assert points(world, head) == [(100, 60), (60, 60), (60, 60), (60, 60)]


def test_a_tail_that_is_cut_leaves_the_rest_lying():
    world, head, _ = snake()
    first, second, third = tail_of(world, head)
    world.despawn(second)
    world.step(12)
    assert tail_of(world, head) == (first,)
    assert world.get(third, Position) == Position(100, 220)


def test_two_heads_keep_their_own_tails_and_segments_may_be_spawned_by_hand():
    world, head, _ = snake(length=1)
    other = world.spawn(GridMover(GRID, 200, DOWN), Position(20, 20))
    world.spawn(TailSegment(other), Position())
    world.step(24)
    assert points(world, head) == [(300, 220), (260, 220)]
    assert points(world, other) == [(20, 100), (20, 60)]


def test_a_forked_tail_is_refused():
    world, head, _ = snake()
    world.spawn(TailSegment(head), Position())
    with pytest.raises(BadValue, match="can't fork"):
        world.step()


def test_only_a_grid_mover_grows_a_tail():
    world = World()
    with pytest.raises(NotFound, match="GridMover"):
        grow_tail(world, world.spawn(Position()))
    assert world.count() == 1
