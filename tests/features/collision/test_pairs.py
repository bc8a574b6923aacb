import math
from dataclasses import dataclass
from random import Random

import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.collision import pairs as collision
from engine.features.collision.bodies import Box, Circle
from engine.features.collision.broad_phase import neighbours, overlapping
from engine.features.collision.contact import contact
from engine.features.collision.pairs import collisions
from engine.features.collision.spatial import (
    entities_at,
    entities_in_circle,
    entities_in_rect,
    nearest,
    raycast,
)
from engine.features.drawing.sprite import Sprite
from engine.features.motion.movement import move
from engine.features.motion.position import Position, Rotation, Velocity
from engine.features.motion.wrap import ScreenWrap
from engine.runtime.game import Game

AREA = Rect(0, 0, 60, 50)
DOT = Mask.solid(1, 1)
ELL = Mask.from_rows(["#...", "#...", "####"])


@dataclass(frozen=True, slots=True)
class Shot: ...


@dataclass(frozen=True, slots=True)
class Wall: ...


@pytest.fixture(params=[0, 10**9], ids=["numpy", "loops"])
def world(request, monkeypatch):
    monkeypatch.setattr(collision, "_FEW", request.param)
    return World()


def any_shape(rng):
    w, h = rng.randint(1, 7), rng.randint(1, 7)
    cells = [[rng.random() < 0.5 for _ in range(w)] for _ in range(h)]
    return rng.choice([Box(w / 2, h), Circle(w / 2), Mask.from_array(cells)])


def scatter(world, rng, count):
    for _ in range(count):
        kinds = rng.choice([[Shot()], [Wall()], [Shot(), Wall()]])
        place = Position(rng.randrange(240) / 4, rng.randrange(200) / 4)
        world.spawn(place, any_shape(rng), *kinds, *[ScreenWrap(AREA)] * (rng.random() < 0.4))


def pieces(world, entity, back=0):
    """The shape as rounded boxes (left, top, right, bottom, radius), with copies across a wrap."""
    at, speed = world.get(entity, Position), world.find(entity, Velocity) or Velocity()
    x, y = at.x - speed.x / 60 * back, at.y - speed.y / 60 * back
    if mask := world.find(entity, Mask):
        left, top = math.floor(x) - mask.width // 2, math.floor(y) - mask.height // 2
        bounds = left, top, left + mask.width, top + mask.height
        cells = np.argwhere(mask.to_array()).tolist()
        found = [(left + i, top + j, left + i + 1, top + j + 1, 0) for j, i in cells]
    elif box := world.find(entity, Box):
        bounds = x - box.w / 2, y - box.h / 2, x + box.w / 2, y + box.h / 2
        found = [(*bounds, 0)]
    else:
        r = world.get(entity, Circle).radius
        bounds, found = (x - r, y - r, x + r, y + r), [(x, y, x, y, r)]
    if not world.has(entity, ScreenWrap):
        return found
    across = [0] + [60] * (bounds[0] < 0) + [-60] * (bounds[2] > 60)
    down = [0] + [50] * (bounds[1] < 0) + [-50] * (bounds[3] > 50)
    return [
        (a + i, b + j, c + i, d + j, r) for a, b, c, d, r in found for i in across for j in down
    ]


def share_area(ones, others):
    for a in ones:
        for b in others:
            dx, dy = max(a[0] - b[2], b[0] - a[2]), max(a[1] - b[3], b[1] - a[3])
            if (dx < 0 and dy < 0) or max(dx, 0) ** 2 + max(dy, 0) ** 2 < (a[4] + b[4]) ** 2:
                return True
    return False


def brute_force(world, first, second):
    shapes = {e: pieces(world, e) for e, _ in world.query(Position)}
    pairs = []
    for a, _ in world.query(first):
        for b, _ in world.query(second):
            if a != b and (b, a) not in pairs and share_area(shapes[a], shapes[b]):
                pairs.append((a, b))
    return pairs


def solid_cells(world, entity):
    rows = ("".join(".#"[entity in entities_at(world, (x, y))] for x in range(8)) for y in range(8))
    return " ".join(rows)


@pytest.mark.parametrize("seed", range(4))
def test_pairs_match_brute_force_as_the_world_changes(world, seed):
    rng = Random(seed)
    scatter(world, rng, 50)
    for _ in range(3):
        for first, second in ((Shot, Wall), (Wall, Wall)):
            expected = brute_force(world, first, second)
            assert expected
            assert list(collisions(world, first, second)) == expected
        for entity, position in rng.sample(list(world.query(Position)), 20):
            position.x = rng.randrange(240) / 4
            if rng.random() < 0.4:
                world.despawn(entity)
            elif world.has(entity, Mask):
                world.add(entity, ELL)
        scatter(world, rng, 5)


@pytest.mark.parametrize("seed", range(6))
def test_the_broad_phase_matches_brute_force_with_huge_and_far_boxes(seed):
    rng = np.random.default_rng(seed)

    def boxes(count):
        corners, sizes = rng.integers(-300, 300, (2, count)), rng.integers(1, 20, (2, count))
        sizes[:, :seed] *= rng.choice([1, 30, 10**6], (2, seed))
        corners[:, 10 : 10 + 5 * seed] += 10**11
        return np.concatenate((corners, corners + sizes)).astype(float)

    a, b = boxes(500), boxes(400)
    meet = ((a[:2, :, None] < b[2:, None]) & (b[:2, None] < a[2:, :, None])).all(axis=0)
    assert sorted(np.transpose(overlapping(a, b)).tolist()) == np.argwhere(meet).tolist()


def test_neighbours_hold_every_close_pair_once():
    xy = np.random.default_rng(1).uniform(-100, 100, (2, 500))
    found = [tuple(sorted(pair)) for pair in np.transpose(neighbours(xy, 9, 99)).tolist()]
    close = np.triu(np.hypot(*(xy[:, :, None] - xy[:, None])) < 9, 1)
    assert len(found) == len(set(found))
    assert set(found) >= set(map(tuple, np.argwhere(close).tolist()))


@pytest.mark.parametrize("seed", range(3))
def test_a_sweep_finds_whatever_met_on_the_way_and_nothing_far_from_it(world, seed):
    rng = Random(seed)
    for _ in range(12):
        speed = Velocity(rng.uniform(-1800, 1800), rng.uniform(-1800, 1800))
        shape = rng.choice([Box(2, 1), Circle(1.5)])
        world.spawn(Shot(), Position(rng.uniform(0, 50), rng.uniform(0, 50)), shape, speed)
        world.spawn(Wall(), Position(rng.uniform(0, 50), rng.uniform(0, 50)), any_shape(rng))
    found = list(collisions(world, Shot, Wall, swept=True))
    times = [contact(world, a, b).time for a, b in found if not contact(world, a, b, swept=False)]
    assert times == sorted(times)
    for a, _ in world.query(Shot):
        trail = [piece for step in range(101) for piece in pieces(world, a, step / 100)]
        for b, _ in world.query(Wall):
            wall = pieces(world, b)
            if (a, b) in found:
                assert share_area(trail, [(*piece[:4], piece[4] + 0.3) for piece in wall])
            elif world.has(a, Circle) and world.has(b, Mask):
                assert not share_area([(*piece[:4], piece[4] - 0.5) for piece in trail], wall)
            else:
                assert not share_area(trail, wall)


def test_a_despawned_entity_is_in_no_later_pair(world):
    shot = world.spawn(Shot(), Position(), Box(4, 4))
    walls = [world.spawn(Wall(), Position(), Box(4, 4)) for _ in range(3)]
    seen = []
    for pair in collisions(world, Shot, Wall):
        seen.append(pair)
        world.despawn(shot)
    assert seen == [(shot, walls[0])]


@pytest.mark.parametrize("swept", [False, True])
@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e300])
def test_what_is_at_no_real_place_or_has_no_shape_never_collides(world, bad, swept):
    for shape in (Box(4, 4), Circle(2), ELL):
        world.spawn(Wall(), Position(bad, 0), shape, Velocity(1, 1))
        world.spawn(Wall(), Position(0, bad), shape, ScreenWrap(AREA))
    world.spawn(Wall(), Position())
    world.spawn(Wall(), Position(), Mask.from_rows(["..", ".."]))
    a = world.spawn(Wall(), Position(), Box(4, 4), Velocity(bad, 0))
    b = world.spawn(Wall(), Position(), Box(4, 4))
    assert list(collisions(world, Wall, Wall, swept)) == [(a, b)]
    assert entities_at(world, (0, 0)) == [a, b]
    assert entities_at(world, (bad, 0)) == []


def test_mistakes_fail_at_the_call(world):
    for make in (lambda: Box(0, 1), lambda: Box(1, math.nan), lambda: Circle("3")):
        with pytest.raises(BadValue, match="above 0"):
            make()
    with pytest.raises(BadType, match="class"):
        collisions(world, Shot, Wall())
    with pytest.raises(BadValue, match="no shape"):
        contact(world, world.spawn(Position()), world.spawn(Position(), DOT))


@pytest.mark.parametrize("wall_shape", [DOT, Box(1, 1), Circle(0.5)])
@pytest.mark.parametrize("shot_shape", [DOT, Box(1, 1), Circle(0.5)])
def test_a_swept_shot_hits_the_nearer_wall_first(world, shot_shape, wall_shape):
    shot = world.spawn(Shot(), Position(0.5, 0.5), Velocity(300, 0), shot_shape)
    far = world.spawn(Wall(), Position(4.5, 0.5), wall_shape)
    near = world.spawn(Wall(), Position(2.5, 0.5), wall_shape)
    world.run(move)
    assert not list(collisions(world, Shot, Wall))
    assert list(collisions(world, Shot, Wall, swept=True)) == [(shot, near), (shot, far)]
    touch = contact(world, shot, near)
    assert touch.normal == pytest.approx((-1, 0))
    assert (*touch.point, touch.depth, touch.time) == pytest.approx((2, 0.5, 4, 0.2), abs=1e-4)
    assert touch.reflect(300, 7) == pytest.approx((-300, 7))


def test_a_swept_pixel_cannot_slip_through_a_diagonal_wall(world):
    world.spawn(Wall(), Position(0, 0), Mask.from_array(np.eye(9)[::-1]))
    for x in (5, 6):
        world.spawn(Shot(), Position(x, 5), Velocity(600, 600), DOT)
    assert len(list(collisions(world, Shot, Wall, swept=True))) == 2


def test_a_sweep_follows_a_shot_across_the_wrap(world):
    shot = world.spawn(Shot(), Position(3, 9), Velocity(600, 0), Box(1, 1), ScreenWrap(AREA))
    wall = world.spawn(Wall(), Position(57, 9), Box(1, 9))
    world.spawn(Wall(), Position(30, 9), Box(1, 9))
    assert list(collisions(world, Shot, Wall, swept=True)) == [(shot, wall)]


def test_two_that_move_together_do_not_meet(world):
    world.spawn(Shot(), Position(0, 0), Velocity(900, 0), Box(2, 2))
    world.spawn(Wall(), Position(5, 0), Velocity(900, 0), Box(2, 2))
    assert not list(collisions(world, Shot, Wall, swept=True))


def test_moving_along_the_normal_by_the_depth_parts_the_two():
    rng, parted = Random(1), 0
    for _ in range(300):
        world = World()
        at = Position(rng.uniform(-3, 3), rng.uniform(-3, 3))
        a, b = world.spawn(at, any_shape(rng)), world.spawn(Position(), any_shape(rng))
        touch = contact(world, a, b)
        assert bool(touch) == share_area(pieces(world, a), pieces(world, b))
        if touch and (0 in touch.normal or not world.has(a, Mask)):
            assert math.hypot(*touch.normal) == pytest.approx(1)
            depth = touch.depth + 1e-9
            at.x, at.y = at.x + touch.normal[0] * depth, at.y + touch.normal[1] * depth
            assert contact(world, a, b) is None
            parted += 1
    assert parted > 50


def test_a_ball_on_a_mask_slope_gets_the_slope_s_normal():
    world = World()
    ball = world.spawn(Position(3, -3), Circle(7))
    slope = world.spawn(Position(), Mask.from_array(np.tri(40)))
    assert contact(world, ball, slope).normal == pytest.approx((0.707, -0.707), abs=0.05)


@pytest.mark.parametrize(
    ("look", "picture"),
    [
        ({}, "..#..... ..#..... ..####.."),
        ({"flip_x": True}, ".....#.. .....#.. ..####.."),
        ({"flip_y": True}, "..####.. ..#..... ..#....."),
        ({"anchor": (0, 0.5)}, "....#... ....#... ....####"),
        ({"anchor": (0, 0.5), "flip_x": True}, "...#.... ...#.... ####...."),
        ({"scale": (2, 1)}, "##...... ##...... ########"),
    ],
)
def test_a_mask_follows_its_sprite(look, picture):
    world, sprite = World(), Sprite(Image.solid(4, 3))
    entity = world.spawn(Position(4.7, 1.2), ELL, sprite)
    solid_cells(world, entity)
    for name, value in look.items():
        setattr(sprite, name, value)
    assert solid_cells(world, entity) == picture + " ........" * 5


def test_a_mask_turns_with_its_rotation(world):
    turn = Rotation(0)
    bar = world.spawn(Wall(), Position(0, 0), Mask.solid(20, 2), turn)
    shot = world.spawn(Shot(), Position(5, 5), DOT)
    for degrees, hit in ((0, False), (45, True), (135, False), (225, True), (math.nan, False)):
        turn.degrees = degrees
        assert list(collisions(world, Shot, Wall)) == [(shot, bar)] * hit


@pytest.mark.parametrize("seed", range(3))
def test_area_queries_match_brute_force(seed):
    world, rng = World(), Random(seed)
    scatter(world, rng, 60)
    walls = {entity: pieces(world, entity) for entity, _ in world.query(Wall)}

    def expected(*piece):
        return [entity for entity, shape in walls.items() if share_area([piece], shape)]

    for _ in range(20):
        x, y = rng.uniform(0, 60), rng.uniform(0, 50)
        assert entities_at(world, (x, y), Wall) == expected(x, y, x, y, 0)
        assert entities_in_rect(world, Rect(x, y, 9, 5), Wall) == expected(x, y, x + 9, y + 5, 0)
        assert entities_in_circle(world, (x, y), 6, Wall) == expected(x, y, x, y, 6)


@pytest.mark.parametrize("shape", [Box(4, 4), Circle(2), Mask.solid(4, 4)])
def test_a_ray_stops_at_the_first_surface(shape):
    world = World()
    far, near = world.spawn(Position(30, 0), shape), world.spawn(Position(10, 0), shape)
    hit = raycast(world, (0, 0), (100, 0))
    assert hit.entity == near
    assert (*hit.point, *hit.normal, hit.distance) == pytest.approx((8, 0, -1, 0, 8))
    assert raycast(world, (0, 0), (100, 0), ignore=[near]).entity == far
    assert raycast(world, (10, 0), (100, 0)).distance == 0
    assert raycast(world, (0, 0), (7, 0)) is None
    assert raycast(world, (0, 0), (100, 50)) is None
    with pytest.raises(BadValue, match="too long"):
        raycast(world, (0, 0), (math.inf, 0))


@pytest.mark.parametrize("count", [20, 300])
def test_nearest_matches_brute_force(count):
    world, rng = World(), Random(count)
    world.spawn(Wall(), Position(math.nan, 0))
    scatter(world, rng, count)
    for _ in range(10):
        point = rng.randrange(60), rng.randrange(50)
        ranked = sorted((p.distance_to(point), e) for e, p, _ in world.query(Position, Wall)[1:])
        assert nearest(world, point, Wall) == ranked[0][1]
        assert nearest(world, point, Wall, ignore=[ranked[0][1]]) == ranked[1][1]
        assert nearest(world, point, Wall, within=ranked[0][0] - 0.01) is None


@pytest.mark.gl
@pytest.mark.parametrize("degrees", [0, 90, 180, 40])
@pytest.mark.parametrize(
    "look", [{}, {"flip_x": True, "anchor": (0.2, 1)}, {"flip_y": True, "scale": (1, 3)}]
)
def test_a_mask_lies_on_the_pixels_that_are_drawn(look, degrees):
    # No pose here puts a pixel's centre exactly on an edge, where GL drivers may go either way.
    mask = Mask.from_rows(["##...", "##...", "####.", "#####", "..###"])

    def scene(world):
        sprite = Sprite(Image.solid(5, 5).cut(mask), **look)
        world.spawn(Position(12.7, 12.2), Rotation(degrees), sprite, mask)

    sim = Game("Poses", scene, (24, 24)).simulate()
    drawn = np.asarray(sim.screenshot().convert("L")) > 0
    solid = [[bool(entities_at(sim.world, (x, y))) for x in range(24)] for y in range(24)]
    assert str(Mask.from_array(solid)) == str(Mask.from_array(drawn))
