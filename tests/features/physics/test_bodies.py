import pytest

from engine import (
    BadValue,
    Box,
    Circle,
    Collided,
    Gravity,
    HesperError,
    Image,
    Mask,
    Pin,
    Platformer,
    Polygon,
    Position,
    RigidBody,
    Rotation,
    Sensed,
    Solid,
    Spring,
    Tile,
    TileMap,
    Tileset,
    Velocity,
    World,
    entities_at,
    standard_systems,
)
from engine.features.physics import extra

LOOK = Image.solid(16, 16)
SLOPE = Tile(LOOK, solid=True, shape=[(0, 0), (16, 16), (0, 16)])
TILES = Tileset([Tile(LOOK, solid=True), SLOPE, Tile(LOOK, one_way=True)])
CRATE = Box(16, 16)
ELL = Polygon([(-8, -8), (0, -8), (0, 0), (8, 0), (8, 8), (-8, 8)])


@pytest.fixture
def space():
    world = World()
    world.add_resource(Gravity(0, 0))
    world.add_systems(standard_systems)
    return world


@pytest.fixture
def yard(space):
    """Its floor is entity 1, with its top at 100."""
    space.remove_resource(Gravity)
    space.spawn(Solid(), Position(0, 110), Box(2000, 20))
    return space


def body(world, x, y, shape=CRATE, velocity=(0, 0), **settings):
    made = RigidBody(**settings), Position(x, y), Rotation(), Velocity(*velocity), shape
    return world.spawn(*made)


def at(world, entity):
    return tuple(world.get(entity, Position))


def near(*values, within=0.3):
    return pytest.approx(values, abs=within)


@pytest.mark.parametrize("shape", [CRATE, Circle(8), ELL, Mask.solid(16, 16)])
def test_every_shape_falls_and_rests_on_a_solid(yard, shape):
    crate = yard.spawn(RigidBody(), Position(0, 0), shape)
    yard.step(15)
    assert yard.get(crate, Velocity).y == pytest.approx(225, abs=0.01)
    yard.step(120)
    assert at(yard, crate) == near(0, 92)
    assert yard.get(crate, Velocity) == Velocity(0, 0)


def test_a_body_is_moved_once_a_tick_and_other_movers_as_ever(space):
    movers = [space.spawn(Position(), Velocity(60, 0)) for _ in range(300)]
    space.step(10)
    space.add(movers[0], RigidBody(), CRATE)
    space.step(10)
    assert at(space, movers[0]) == near(20, 0, within=0.01)
    assert at(space, movers[1]) == (20, 0)


def test_the_game_writes_to_a_sleeping_body_as_ever(yard):
    crate = body(yard, 0, 92)
    yard.step(120)
    yard.get(crate, Position).x = 300
    yard.add(crate, Rotation(450), Velocity(0, -300))
    yard.step(20)
    assert at(yard, crate) == near(300, 42, within=1)
    assert yard.get(crate, Rotation).degrees == pytest.approx(450, abs=0.1)


def test_friction_bounce_and_later_changes_to_them(yard):
    rough, icy = body(yard, 0, 92, velocity=(180, 0)), body(yard, 100, 92, CRATE, (180, 0))
    ball = body(yard, -100, -8, Circle(8), bounce=0.5)
    yard.step()
    yard.get(icy, RigidBody).friction = 0
    tops = []
    for _ in range(60):
        yard.step()
        tops.append(at(yard, ball)[1])
    assert at(yard, rough)[0] == pytest.approx(180**2 / (2 * 0.6 * 900), abs=2)
    assert yard.get(icy, Velocity).x > 160
    assert 92 - min(tops[30:]) == pytest.approx(25, abs=5)


def test_an_impulse_goes_by_mass_and_spins_off_centre(space):
    heavy, light = body(space, 0, 0, mass=4), body(space, 0, 100)
    space.get(heavy, RigidBody).push(100, 0)
    space.get(light, RigidBody).push(100, 0, at=(0, 92))
    space.step(60)
    assert (space.get(heavy, Velocity).x, space.get(light, Velocity).x) == near(25, 100)
    assert space.get(heavy, Rotation).degrees == 0
    assert space.get(light, Rotation).degrees == pytest.approx(1074.3, abs=3)


def test_a_bodys_box_turns_for_queries_too(space):
    plank = body(space, 0, 0, Box(40, 4), spin=90)
    space.step(60)
    assert (entities_at(space, (0, 15)), entities_at(space, (15, 0))) == ([plank], [])


def test_a_hit_is_told_once_with_its_force(space):
    left, right = body(space, 0, 0, velocity=(200, 0), mass=3), body(space, 50, 0, mass=6)
    space.step(60)
    first, second = space.events(Collided)
    assert (first.entity, first.other, second.entity, second.other) == (left, right, right, left)
    assert (*first.normal, *second.normal) == near(-1, 0, 1, 0, within=0.01)
    assert (first.speed, first.force) == near(200, 400)
    assert first.point == near(42, 0, within=4)


@pytest.mark.parametrize("speed", [3000, 20000])
def test_a_bullet_hits_a_thin_body(space, speed):
    sheet = body(space, 510, 0, Box(2, 100), mass=1000)
    shot = body(space, 0, 0, Circle(1), (speed, 0), bullet=True)
    space.step(30)
    assert at(space, shot)[0] < at(space, sheet)[0]
    assert [round(hit.speed) for hit in space.events(Collided)] == [speed, speed]


def test_no_fast_body_goes_through_the_ground(yard):
    crate = body(yard, 0, -500, velocity=(0, 9000))
    yard.step(90)
    assert at(yard, crate)[1] == pytest.approx(92, abs=0.5)
    assert yard.events(Collided)[0].speed > 9000


def test_a_sensor_stops_nothing_and_tells_who_comes_and_goes(yard):
    high, low = body(yard, 0, 40, sensor=True), body(yard, 0, 95, sensor=True)
    crate = body(yard, 0, 0)
    yard.step(120)
    assert (at(yard, high), yard.get(low, RigidBody).inside) == ((0, 40), (crate,))
    body(yard, 500, 0)
    yard.despawn(crate)
    yard.step()
    told = [(e.sensor, e.entered) for e in yard.events(Sensed) if e.entity == crate]
    assert told == [(high, True), (high, False), (low, True), (low, False)]


def test_tiles_are_ground_with_their_shapes_until_they_are_dug(space):
    space.add_resource(Gravity())
    rows = ["\\.......", "#\\......", "########"]
    tiles = TileMap.from_text(TILES, rows, {"#": 1, "\\": 2})
    space.spawn(tiles, Position(0, 100))
    ball, crate = body(space, 8, 90, Circle(4)), body(space, 120, 100, Box(10, 10))
    space.step(35)
    assert at(space, ball)[0] > 40 and at(space, ball)[1] == pytest.approx(128, abs=0.5)
    space.despawn(ball)
    space.step(120)
    assert at(space, crate) == near(120, 127)
    tiles.set((7, 2), 0)
    space.step(30)
    assert at(space, crate)[1] > 200


@pytest.mark.parametrize("as_tiles", [False, True])
@pytest.mark.parametrize("body_first", [False, True])
def test_one_way_ground_stops_only_what_comes_down(space, as_tiles, body_first):
    space.add_resource(Gravity())
    crate = body_first and body(space, 24, 50, velocity=(0, -400))
    space.step()
    if as_tiles:
        space.spawn(TileMap.from_text(TILES, ["---"], {"-": 3}))
    else:
        space.spawn(Solid(one_way=True), Position(24, 8), Box(48, 16))
    crate = crate or body(space, 24, 50, velocity=(0, -400))
    space.step(120)
    assert at(space, crate) == near(24, -8)
    assert [hit.normal[1] < 0 for hit in space.events(Collided)] == [True]


def test_a_moving_solid_wakes_and_carries_its_load(yard):
    crate = body(yard, 0, 92)
    yard.step(120)
    yard.add(1, Velocity(30, -30))
    yard.step(120)
    assert at(yard, crate) == near(60, 32, within=1.5)


def test_characters_stand_on_solid_bodies_and_push_others(yard):
    crate, ball = body(yard, -200, 92), body(yard, 30, 92, Circle(8))
    yard.add(crate, Solid())
    stander = yard.spawn(Platformer(player=None), Position(-200, 50), Box(10, 12))
    runner = Platformer(player=None, run=1), RigidBody(fixed=True), Position(0, 94), Box(10, 12)
    runner = yard.spawn(*runner)
    yard.step(90)
    assert at(yard, stander) == near(-200, 78)
    assert 60 < at(yard, runner)[0] < at(yard, ball)[0]


def test_a_pin_holds_a_pendulum_and_a_motor_turns_a_wheel(yard):
    bob, wheel = body(yard, 50, 0, Circle(4)), body(yard, 200, 0, Circle(20))
    pin = yard.spawn(Pin(bob, anchor=(-50, 0)))
    yard.spawn(Pin(wheel, motor=180))
    yard.step(25)
    assert yard.get(bob, Position).distance_to((0, 0)) == pytest.approx(50, abs=0.3)
    assert at(yard, bob)[1] > 45
    assert yard.get(wheel, RigidBody).spin == pytest.approx(180, abs=1)
    yard.despawn(pin)
    yard.despawn(wheel)
    yard.step(60)
    assert at(yard, bob)[1] == pytest.approx(96, abs=0.3)


def test_a_spring_stretches_by_the_weight_over_its_stiffness(yard):
    weight = body(yard, 0, 20, mass=2)
    spring = Spring(weight, stiffness=100, damping=20)
    yard.spawn(spring)
    yard.step(180)
    assert (spring.length, at(yard, weight)[1]) == near(20, 38, within=0.6)


def test_a_change_of_gravity_wakes_bodies(yard):
    crate = body(yard, 0, 92)
    yard.step(120)
    yard.add_resource(Gravity(0, -900))
    yard.step(30)
    assert at(yard, crate)[1] < 0


def test_a_heap_of_balls_stays_in_its_plane(yard):
    for x in (-48, 48):
        yard.spawn(Solid(), Position(x, -100), Box(16, 400))
    balls = [body(yard, i % 6 * 11 - 30 + i % 5, 90 - i // 6 * 12, Circle(5)) for i in range(60)]
    yard.step(600)
    places = [yard.get(ball, Position) for ball in balls]
    assert min(a.distance_to(b) for a in places for b in places if a is not b) > 9


def test_mistakes_are_named(yard):
    with pytest.raises(BadValue, match="mass"):
        RigidBody(0)
    with pytest.raises(BadValue, match="itself"):
        Pin(1, 1)
    crate = body(yard, 0, 0, velocity=(float("nan"), 0))
    with pytest.raises(BadValue, match=f"motion of the body {crate}"):
        yard.step()
    yard.despawn(crate)
    yard.spawn(RigidBody(), Position())
    with pytest.raises(BadValue, match="has no shape"):
        yard.step()


def test_one_line_says_that_the_extra_is_missing(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    extra.check_installed.cache_clear()
    with pytest.raises(HesperError, match=r"^RigidBody needs Hesper's extra physics.*\[physics\]"):
        RigidBody()


def test_a_fixed_body_turns_by_its_spin_and_bats_others(space):
    paddle = space.spawn(RigidBody(fixed=True, spin=90), Position(0, 0), Box(100, 4))
    ball = space.spawn(RigidBody(), Position(30, 20), Circle(4))
    space.step(60)
    assert space.get(paddle, Rotation).degrees == pytest.approx(90)
    assert space.get(paddle, Position) == Position(0, 0)
    assert space.get(ball, Position).distance_to((30, 20)) > 20
