from itertools import pairwise

import pytest

from engine import Mask, Position, SoundPlayed, Sprite
from games.invaders import aliens, art, game, rules, sounds
from games.invaders.parts import (
    SIZE,
    Alien,
    AlienKilled,
    Bolt,
    Bomb,
    Burst,
    Kind,
    Phase,
    Player,
    Rack,
    Round,
    Saucer,
    SaucerWent,
    Shield,
    Stepped,
    height_of,
    place,
)
from games.invaders.scenes import play

FOR_EVER = 10**9


def start(truce=True, still=False, keep=None):
    """A game; `keep` holds the (row, column) of the aliens to leave alive."""
    sim = game.simulate(seed=1, scene=play)
    world = sim.world
    rack = world.resource(Rack)
    if truce:
        world.resource(Round).truce_until = FOR_EVER
    rack.frozen = FOR_EVER * still
    for entity, alien in world.query(Alien):
        if keep is not None and (alien.row, alien.column) not in keep:
            world.despawn(entity)
            rack.columns[alien.column].remove(entity)
    return sim, world


def first(count):
    return [divmod(index, 11) for index in range(count)]


def corners(world, kind):
    """The x and height of each one's lower left corner."""
    rows = world.query(kind, Position, Mask)
    return [(at.x - shape.width // 2, height_of(at, shape)) for _, _, at, shape in rows]


def inked_columns(world, entity):
    shape, at = world.get(entity, Mask), world.get(entity, Position)
    return shape.to_array().any(axis=0).nonzero()[0] + at.x - shape.width // 2


def shoot(sim, entity):
    at = sim.world.get(entity, Position)
    rules.spawn_bolt(sim.world, Position(at.x, at.y + 4))
    sim.step()


def step_until(sim, condition, limit=3000):
    for ticks in range(1, limit):
        sim.step()
        if condition():
            return ticks
    raise AssertionError("It never happened.")


def bomb_the_player(sim):
    rules.clear(sim.world, Bomb)
    at = sim.world.single(Player, Position)[2]
    aliens.spawn_bomb(sim.world, Kind.ROLLING, Position(at.x, at.y - 6))
    step_until(sim, lambda: not sim.world.count(Player), 5)


def drops(sim, kind, turns):
    """The column, from 1, that drops that kind on each of its turns, or None."""
    world, columns = sim.world, []
    world.resource(Round).truce_until = 0
    for _ in range(3 * turns):
        sim.step()
        bombs = world.query(Bomb, Position)
        if world.tick % 3 == kind.value:
            columns.append((bombs[0][2].x - 24) // 16 + 1 if bombs else None)
        rules.clear(world, Bomb)
    return columns


def test_the_game_opens_with_the_rack_the_shields_the_player_and_three_lives():
    _, world = start()
    assert SIZE == (224, 256)
    assert corners(world, Alien) == [(24 + 16 * c, 120 + 16 * r) for r, c in first(55)]
    assert corners(world, Shield) == [(x, 48) for x in (32, 77, 122, 167)]
    assert {shape.size for _, _, shape in world.query(Shield, Mask)} == {(22, 16)}
    assert corners(world, Player) == [(16, 32)]
    assert world.resource(Round).lives == 3


@pytest.mark.parametrize(
    ("row", "width", "points"), [(0, 12, 10), (1, 12, 10), (2, 11, 20), (3, 11, 20), (4, 8, 30)]
)
def test_each_row_has_its_size_and_worth(row, width, points):
    sim, world = start(still=True)
    entity = world.resource(Rack).columns[3][row]
    assert (len(inked_columns(world, entity)), world.get(entity, Mask).height) == (width, 8)
    shoot(sim, entity)
    assert not world.alive(entity)
    assert (world.resource(Round).score, world.count(Alien), world.count(Bolt)) == (points, 54, 0)


def test_one_more_life_comes_at_1500_points_and_only_then():
    _, world = start()
    lives = []
    for points in (1490, 10, 1500):
        rules.score(world, points)
        lives.append(world.resource(Round).lives)
    assert lives == [3, 4, 4]


def test_one_living_alien_moves_each_tick_left_to_right_and_bottom_to_top():
    sim, world = start(keep=[(0, 2), (0, 5), (1, 0), (4, 1)])
    expected = corners(world, Alien)
    for tick in range(9):
        sim.step()
        x, height = expected[tick % 4]
        expected[tick % 4] = x + 2, height
        assert corners(world, Alien) == expected


def test_the_last_alien_moves_three_rightward_and_two_leftward():
    sim, world = start(keep=[(4, 10)])
    xs = []
    for _ in range(30):
        sim.step()
        xs.append(corners(world, Alien)[0][0])
    steps = [b - a for a, b in pairwise(xs)]
    assert (steps[0], steps[-1], set(steps)) == (3, -2, {3, -2})


def test_a_living_alien_at_a_wall_turns_the_rack_and_drops_it_eight():
    sim, world = start(keep=[(0, 3), (0, 4)])
    (left, _), (right, _) = world.query(Alien)
    rack, turns = world.resource(Rack), []
    while len(turns) < 2:
        ends, before = (inked_columns(world, left)[0], inked_columns(world, right)[-1]), rack.dx
        sim.step(2)
        if rack.dx != before:
            turns.append((ends, corners(world, Alien)[0][1], corners(world, Alien)[1][1]))
    assert (turns[0][0][1], *turns[0][1:]) == (213, 112, 112)
    assert (turns[1][0][0], *turns[1][1:]) == (8, 104, 104)


def test_a_kill_freezes_the_rack_for_16_ticks():
    sim, world = start()
    shoot(sim, world.resource(Rack).columns[9][0])
    before = corners(world, Alien)
    assert step_until(sim, lambda: corners(world, Alien) != before) == 17


def test_an_alien_below_height_40_ends_the_game():
    sim, world = start(keep=[(0, 0)])
    step_until(sim, lambda: world.resource(Round).phase is not Phase.PLAYING)
    assert corners(world, Alien)[0][1] == 32
    sim.step(61)
    assert sim.world.scene == "game_over"


def test_each_wave_starts_at_its_height_with_new_shields():
    sim, world = start()
    heights = []
    for _ in range(11):
        heights.append(corners(world, Alien)[0][1])
        assert [shape for _, _, shape in world.query(Shield, Mask)] == [art.SHIELD.shape] * 4
        shoot(sim, world.query(Shield)[0][0])
        for entity, _ in world.query(Alien):
            rules.kill_alien(world, entity)
        step_until(sim, lambda: world.count(Alien))
    assert heights == [120, 96, 80, 72, 72, 72, 64, 64, 64, 96, 80]


def test_the_player_moves_one_a_tick_from_16_to_185():
    sim, world = start(still=True)
    for action, ticks, x in (("right", 10, 26), ("right", 200, 185), ("left", 200, 16)):
        sim.hold(action)
        sim.step(ticks)
        sim.release(action)
        assert corners(world, Player) == [(x, 32)]


def test_death_takes_60_ticks_and_then_the_aliens_hold_fire_for_48():
    sim, world = start(truce=False)
    assert step_until(sim, lambda: world.count(Bomb)) == 48
    bomb_the_player(sim)
    before = corners(world, Alien)
    assert step_until(sim, lambda: world.count(Player)) == 60
    assert sum(a != b for a, b in zip(before, corners(world, Alien), strict=True)) <= 1
    assert world.resource(Round).lives == 2
    assert 48 <= step_until(sim, lambda: world.count(Bomb)) <= 50


def test_the_third_death_ends_the_game():
    sim, _ = start()
    for _ in range(3):
        assert sim.world.scene == "play"
        bomb_the_player(sim)
        sim.step(61)
    assert sim.world.scene == "game_over"


def test_the_bolt_is_1_by_4_flies_four_a_tick_and_bursts_at_216():
    sim, world = start(still=True, keep=[(0, 9)])
    sim.hold("action")
    sim.step()
    assert world.single(Bolt, Mask)[2].size == (1, 4)
    heights = []
    while world.count(Bolt):
        heights.append(corners(world, Bolt)[0][1])
        sim.step()
    assert heights == list(range(40, 216, 4))
    (burst,) = sim.events(Burst)
    assert height_of(Position(burst.x, burst.y), art.BOLT.shape) == 216
    sim.step(100)
    assert world.resource(Rack).shots == 1, "Holding the key must not fire again."


@pytest.mark.parametrize(("wait", "shots"), [(15, 1), (16, 2)])
def test_one_bolt_flies_at_a_time_and_its_burst_blocks_fire_for_16_ticks(wait, shots):
    sim, world = start(still=True, keep=[(0, 9)])
    for _ in range(5):
        sim.tap("action")
        sim.step(2)
    assert world.resource(Rack).shots == 1
    step_until(sim, lambda: not world.count(Bolt))
    sim.step(wait)
    sim.hold("action")
    sim.step()
    assert world.resource(Rack).shots == shots


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize(("count", "step"), [(9, 4), (8, 5)])
def test_a_bomb_is_three_wide_animated_and_falls_every_third_tick(kind, count, step):
    sim, world = start(still=True, keep=first(count))
    bomb = aliens.spawn_bomb(world, kind, Position(200, 50))
    ys, shapes = [], set()
    for _ in range(12):
        sim.step()
        ys.append(world.get(bomb, Position).y)
        shapes.add(world.get(bomb, Mask))
    assert [b - a for a, b in zip(ys, ys[3:], strict=False)] == [step] * 9
    assert len(set(ys)) <= 5
    assert len(shapes) > 2
    assert {shape.width for shape in shapes} == {3}
    step_until(sim, lambda: not world.alive(bomb), 200)


def test_there_are_three_kinds_of_bomb_and_one_of_each_at_most():
    sim, world = start(truce=False, still=True)
    world.resource(Round).score = 5000
    world.single(Player, Position)[2].x = 43
    most = 0
    for _ in range(300):
        sim.step()
        kinds = [bomb.kind for _, bomb in world.query(Bomb)]
        assert len(kinds) == len(set(kinds))
        most = max(most, len(kinds))
    assert most == 3


def test_the_rolling_bomb_comes_from_the_lowest_alien_above_the_player():
    sim, world = start(still=True, keep=[(2, 4), (3, 4), (0, 5)])
    world.single(Player, Position)[2].x = 100
    aliens.drop(world, Kind.ROLLING)
    lowest = world.get(world.resource(Rack).columns[4][0], Position)
    bomb = world.single(Bomb, Position)[2]
    assert (bomb.x, 0 < bomb.y - lowest.y <= 8) == (lowest.x, True)
    rules.clear(world, Bomb)
    world.single(Player, Position)[2].x = 150
    assert drops(sim, Kind.ROLLING, 2) == [None, None]


@pytest.mark.parametrize(
    ("kind", "table"),
    [
        (Kind.PLUNGER, [1, 7, 1, 1, 1, 4, 11, 1, 6, 3, 1, 1, 11, 9, 2, 8]),
        (Kind.SQUIGGLY, [11, 1, 6, 3, 1, 1, 11, 9, 2, 8, 2, 11, 4, 7, 10]),
    ],
)
def test_two_bombs_follow_their_tables_and_an_empty_column_wastes_the_try(kind, table):
    sim, _ = start(still=True)
    assert drops(sim, kind, 2 * len(table)) == table * 2
    sim, _ = start(still=True, keep=first(11)[1:])
    assert drops(sim, kind, len(table)) == [None if column == 1 else column for column in table]


def test_no_plunger_falls_with_one_alien_left_and_no_squiggly_while_the_saucer_flies():
    sim, _ = start(still=True, keep=[(0, 0)])
    assert set(drops(sim, Kind.PLUNGER, 16)) == {None}
    sim, world = start(still=True)
    aliens.spawn_saucer(world, from_left=True)
    assert set(drops(sim, Kind.SQUIGGLY, 15)) == {None}


@pytest.mark.parametrize(
    ("scores", "steps"),
    [((0, 290), 48), ((300, 1090), 16), ((1100, 2090), 11), ((2100, 3090), 8), ((3100, 9000), 7)],
)
def test_the_reload_shortens_as_the_score_rises(scores, steps):
    for score in scores:
        for made, bombs in ((steps, 1), (steps + 1, 2)):
            sim, world = start(still=True)
            world.resource(Round).score, world.resource(Round).truce_until = score, 0
            world.get(aliens.spawn_bomb(world, Kind.ROLLING, Position(210, 50)), Bomb).steps = made
            sim.step()
            assert world.count(Bomb) == bombs


@pytest.mark.parametrize(
    ("kind", "dx", "bolt_lives", "bomb_lives"),
    [
        (Kind.PLUNGER, 0, False, False),
        (Kind.ROLLING, 0, False, True),
        (Kind.PLUNGER, 2, True, True),
    ],
)
def test_a_bolt_dies_on_a_bomb_which_dies_only_if_its_own_move_overlaps(
    kind, dx, bolt_lives, bomb_lives
):
    sim, world = start(still=True)
    # The plunger moves on the first tick, and the rolling bomb doesn't.
    bomb = aliens.spawn_bomb(world, kind, Position(210, 150))
    bolt = rules.spawn_bolt(world, Position(210 + dx, 157))
    sim.step()
    assert (world.alive(bolt), world.alive(bomb)) == (bolt_lives, bomb_lives)


def test_shots_meet_by_their_pixels_not_their_bounds():
    sim, world = start(still=True)
    aliens.spawn_bomb(world, Kind.ROLLING, Position(210, 150))
    bolt = rules.spawn_bolt(world, Position(211, 150))
    sim.step()
    assert world.alive(bolt)


@pytest.mark.parametrize(("count", "height", "comes"), [(8, 112, 1), (7, 112, 0), (8, 120, 0)])
def test_the_saucer_comes_every_1536_ticks_to_a_lowered_rack_of_eight(count, height, comes):
    sim, world = start(still=True, keep=first(count))
    world.resource(Rack).height = height
    for _ in range(2):
        sim.step(1535)
        assert not world.count(Saucer)
        sim.step()
        assert world.count(Saucer) == comes


@pytest.mark.parametrize(("shots", "step"), [(3, 2), (4, -2)])
def test_the_saucer_crosses_from_the_left_after_an_odd_count_with_its_siren(shots, step):
    sim, world = start(still=True)
    rack = world.resource(Rack)
    rack.height, rack.saucer_clock, rack.shots = 112, 1535, shots
    sim.step()
    [(x, height)] = corners(world, Saucer)
    assert (x < 0, height) == (step > 0, 208)
    sim.step(30)
    assert corners(world, Saucer) == [(x + 10 * step, 208)]
    assert list(world._loops) == [(sounds.SIREN, world.single(Saucer)[0])]
    step_until(sim, lambda: not world.count(Saucer), 400)
    assert not world._loops
    assert world.resource(Round).score == 0


def test_the_saucer_is_worth_what_the_count_of_shots_says():
    sim, world = start(still=True)
    for shots in range(15, 30):
        world.resource(Rack).shots = shots
        saucer = aliens.spawn_saucer(world, from_left=True)
        world.get(saucer, Position).x = 100
        shoot(sim, saucer)
    table = [100, 50, 50, 100, 150, 100, 100, 50, 300, 100, 100, 100, 50, 150, 100]
    assert [event.points for event in sim.events(SaucerWent)] == table
    assert world.resource(Round).score == sum(table)


@pytest.mark.parametrize(("by_bolt", "size"), [(True, (8, 8)), (False, (6, 8))])
def test_a_shot_blasts_its_hole_in_a_shield_and_ends(by_bolt, size):
    sim, world = start(still=True)
    shield, _, at = world.query(Shield, Position)[1]
    middle = Position(at.x, at.y - 3)
    if by_bolt:
        shot = rules.spawn_bolt(world, Position(middle.x, middle.y + 4))
    else:
        shot = aliens.spawn_bomb(world, Kind.ROLLING, middle)
    sim.step()
    assert not world.alive(shot)
    assert world.get(shield, Mask).changed_rect(art.SHIELD.shape)[2:] == size
    assert Mask.from_image(world.get(shield, Sprite).image) == world.get(shield, Mask)


def test_aliens_erase_the_shields_that_they_touch_and_march_on():
    sim, world = start(keep=[(0, 0)])
    entity, _ = world.single(Alien)
    world.add(entity, place(196, 64, world.get(entity, Mask)))
    sim.step(100)
    assert world.alive(entity)
    assert not sim.events(AlienKilled)
    for _, _, shape in world.query(Shield, Mask):
        assert shape.rows()[8:] == art.SHIELD.shape.rows()[8:]
        assert "#" not in "".join(shape.rows()[:5])


@pytest.mark.parametrize(
    ("counts", "ticks"),
    [
        *[((55, 50), 52), ((49, 43), 46), ((42, 36), 39), ((35, 28), 34), ((27, 22), 28)],
        *[((21, 17), 24), ((16, 13), 21), ((12, 10), 19), ((9, 8), 16), ((7,), 14), ((6,), 13)],
        *[((5,), 12), ((4,), 11), ((3,), 9), ((2,), 7), ((1,), 5)],
    ],
)
def test_the_beat_has_four_notes_and_quickens_as_the_rack_thins(counts, ticks):
    for count in counts:
        sim, _ = start(still=True, keep=first(count))
        sim.step(4 * ticks)
        assert len(sim.events(Stepped)) == 4
        sim.step()
        assert [played.sound for played in sim.events(SoundPlayed)] == [
            *sounds.BEAT,
            sounds.BEAT[0],
        ]
    assert len(set(sounds.BEAT)) == 4
