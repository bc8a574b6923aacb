import pytest

from engine import BadValue, Box, Gravity, Tile, TileMap, slide
from engine.features.tiles.geometry import solid_geometry
from tests.features.ground.levels import TILES, box, fall, level, tiles

HILLS = """
    #................................#
    #............/#`.................#
    #.........../###`........abBA....#
    #../`..ab###########BA/`/####`...#
    ##################################
"""


@pytest.mark.parametrize("speed", [7, 60, 133.3, 500, 1500, 9000])
@pytest.mark.parametrize("size", [(10, 12), (16, 16), (3, 7.7)])
def test_running_over_hills_keeps_to_the_ground_and_never_snags(speed, size):
    world = level(HILLS, fall)
    _, at, velocity, touching = box(world, 30, 64 - size[1] / 2, size=size)
    world.step(2)
    for heading in 1, -1:
        for _ in range(min(int(470 * 60 / speed), 600)):
            velocity.x, before = heading * speed, at.x
            world.step()
            assert touching.bottom and not touching.crushed
            assert at.x - before == pytest.approx(heading * speed / 60)


@pytest.mark.parametrize(("x", "y"), [(52, 49), (75, 48), (120, 51.5)])
def test_a_box_stands_still_on_a_slope_by_its_corner(x, y):
    world = level(HILLS, fall)
    _, at, _, touching = box(world, x, 20)
    world.step(120)
    assert touching.bottom and at.x == x
    assert at.y == pytest.approx(y)


def test_a_steep_slope_stops_a_walker_and_sheds_a_faller_unless_it_may_climb():
    rows = ["....", "..!#", "####"]
    world = level(rows, fall)
    _, walker, pace, touching = box(world, 10, 26)
    _, climber, stride, _ = box(world, 10, 26, max_slope=75)
    _, faller, _, _ = box(world, 41, 0)
    for _ in range(45):
        pace.x = stride.x = 60
        world.step()
    assert (*walker, touching.right) == pytest.approx((37, 26, True))
    assert (*faller, *climber) == pytest.approx((37, 26, 55, 10))


@pytest.mark.parametrize(("heading", "end"), [((60, 0), (1, -1)), ((0, 60), (-1, 1))])
def test_from_above_a_box_slides_along_a_slanted_wall(heading, end):
    world = level([".../", "../#", "./##", "/###"])
    world.add_resource(Gravity(0, 0))
    _, at, velocity, _ = box(world, 27, 26)
    velocity.x, velocity.y = heading
    world.step(21)
    assert at.x + at.y == pytest.approx(53)
    assert (at.x - 27) * end[0] == pytest.approx(10.5)


@pytest.mark.parametrize(
    ("flips", "missing"),
    [(0, (0, 0)), (Tile.FLIP_X, (16, 0)), (Tile.FLIP_Y, (0, 16)), (7 << 29, (16, 16))],
)
def test_a_shape_flips_with_its_tile(flips, missing):
    level = tiles(["/"])
    level.set((0, 0), 3 | flips)
    (piece,) = solid_geometry(level)
    assert {(0, 0), (16, 0), (0, 16), (16, 16)} - set(piece.corners) == {missing}


def test_a_diagonal_flip_stands_a_half_tile_on_end():
    level = tiles(["_"])
    level.set((0, 0), 6 | Tile.FLIP_DIAGONAL)
    assert set(next(solid_geometry(level)).corners) == {(8, 0), (16, 0), (16, 16), (8, 16)}


def test_a_shape_without_an_area_is_refused():
    with pytest.raises(BadValue, match="go round an area"):
        Tile(TILES[1].look, shape=[(0, 0), (4, 4)])


@pytest.mark.parametrize("floor", ["###", "---"])
@pytest.mark.parametrize("ceiling", ["...", "###"])
def test_a_box_that_grows_stays_on_the_floor(floor, ceiling):
    world = level([ceiling, "...", floor], fall)
    entity, at, _, touching = box(world, 24, 26)
    world.step(3)
    world.add(entity, Box(10, 20))
    world.step(30)
    assert tuple(at) == (24, 22) and touching.bottom
    assert touching.crushed == (ceiling == "###")


def test_a_box_that_is_lifted_clear_of_a_step_goes_over():
    world = level(["...", "..#", "###"])
    _, at, velocity, _ = box(world, 27, 26)
    world.step()
    at.y -= 17
    velocity.x = 120
    world.step()
    assert tuple(at) == (29, 9)


@pytest.mark.parametrize("speed", [37, 100, 700])
@pytest.mark.parametrize("turned", [False, True])
def test_a_box_pushed_along_a_wall_enters_an_opening_of_its_own_size(speed, turned):
    rows = ["......", "###.##", "###.##", "######"]
    world = level(["".join(r) for r in zip(*rows, strict=True)] if turned else rows)
    _, at, velocity, _ = box(world, 8, 8, size=(16, 16))
    for _ in range(200):
        velocity.x = velocity.y = speed
        world.step()
    assert tuple(at) == ((40, 56) if turned else (56, 40))


def test_a_tile_that_is_written_counts_on_the_next_tick():
    world = level(["...", "###", "...", "###"], fall)
    entity, at, _, _ = box(world, 24, 10)
    world.step(5)
    world.single(TileMap)[1].tiles[1, 1] = 0
    world.step(40)
    assert at.y == 42 and slide(world, entity, 0, -100).top is False


def test_a_box_that_is_put_partly_in_a_floor_stands_on_it_but_is_left_in_a_wall():
    world = level(["#..", "#..", "###"], fall)
    (_, standing, _, _), (_, stuck, _, touching) = box(world, 40, 29), box(world, 19, 26)
    world.step(10)
    assert (*standing, *stuck, touching.crushed) == (40, 26, 19, 26, True)
