import numpy as np
import pytest

from engine import Camera, Dialogue, Mask, Position, Rotation, Sprite, Swarm, Text, TileMap
from examples import (
    asteroids,
    bullet_storm,
    cutscene,
    first_game,
    from_esper,
    split_screen,
    terrain,
)
from tests.examples.players import play, play_until, through_a_snapshot, toward


def place(world, kind):
    return world.single(kind, Position)[2]


def words(world):
    return " ".join(text.text for _, text in world.query(Text))


def test_the_ghost_catches_star_after_star():
    sim = first_game.game.simulate(1)
    ghost, star = place(sim.world, Sprite), place(sim.world, Text)
    for _ in range(3):
        was = tuple(star)
        play_until(sim, lambda was=was: tuple(star) != was, lambda _: toward(ghost, star), 200)
        assert ghost.distance_to(was) < 16 and sim.world.count(Swarm)


def test_the_ship_turns_and_flies_off_one_edge_onto_the_other():
    sim = asteroids.game.simulate(1)
    _, _, at, rotation = sim.world.single(asteroids.Ship, Position, Rotation)
    play(sim, 45, "right")
    assert rotation.degrees == pytest.approx(90)
    play_until(sim, lambda: at.y > 260, lambda _: ["up"], 100)
    play(sim, 10)
    assert at.y < 30


def test_a_shot_rock_scores_and_splits_in_two():
    sim = asteroids.game.simulate(1)
    run = sim.world.resource(asteroids.Run)
    play_until(sim, lambda: run.score, lambda _: ["left", "action"])
    assert run.score == 20
    assert sorted(rock.size for _, rock in sim.world.query(asteroids.Rock)) == [1, 1, 2, 2, 2]


def test_three_crashes_end_the_game_and_space_starts_another():
    sim = asteroids.game.simulate(1)
    play_until(sim, lambda: "Game over" in words(sim.world), lambda _: ["up"], 6000)
    assert not sim.world.count(asteroids.Ship)
    play(sim, 40, "action")
    assert sim.world.resource(asteroids.Run).lives == 3


def test_the_ground_stops_the_saucer_until_it_digs_down_to_a_gem():
    sim = terrain.game.simulate(1)
    world, saucer = sim.world, place(sim.world, terrain.Saucer)
    play(sim, 60, "down")
    assert 220 < saucer.y < 290
    assert world.single(Mask)[1] == terrain.ROCK
    gem = world.query(terrain.Gem, Position)[0][2]
    play_until(sim, lambda: "1/12" in words(world), lambda _: ["action", *toward(saucer, gem)], 300)
    assert world.single(Mask)[1].size == (2048, 1024)
    assert world.single(Mask)[1].count() < terrain.ROCK.count() - 1000


def test_flying_under_the_boss_hurts_it_and_the_storm_hurts_back():
    sim = bullet_storm.game.simulate(1)
    _, pilot, ship = sim.world.single(bullet_storm.Pilot, Position)
    _, boss, moth, storm = sim.world.single(bullet_storm.Boss, Position, Swarm)
    play_until(
        sim, lambda: pilot.lives == 3, lambda _: toward(ship, Position(moth.x, ship.y)), 1500
    )
    assert len(storm) > 1000
    assert boss.health < bullet_storm.BOSS_HEALTH - 30


def test_each_player_has_their_own_keys_camera_and_paint():
    sim = split_screen.game.simulate(1)
    (_, _, orange), (_, _, blue) = sim.world.query(split_screen.Player, Position)
    left, right, _ = (camera for _, camera in sim.world.query(Camera))
    play(sim, 60, "orange_up", "blue_left")
    play(sim, 60)
    assert orange.x == 200 and orange.y < 100
    assert blue.y == 192 and blue.x < 200
    assert left.center[0] == 200 and right.center[0] == pytest.approx(blue.x, abs=1)
    tiles = sim.world.single(TileMap)[1].tiles
    assert tiles[6, 12] == split_screen.ORANGE and tiles[12, 15] == split_screen.BLUE
    assert np.array_equal(tiles == split_screen.WALL, tiles[::-1, ::-1] == split_screen.WALL)


def test_whoever_painted_more_wins_when_time_is_up():
    sim = split_screen.game.simulate(1)
    play(sim, 60 * split_screen.ROUND_SECONDS + 1, "blue_right")
    through_a_snapshot(sim)
    assert "Blue wins" in words(sim.world)
    play(sim, 40, "action")
    assert sim.scene is split_screen.arena


@pytest.mark.parametrize(("chases", "score"), [(True, ["0", "0"]), (False, ["0", "1"])])
def test_the_processors_return_a_ball_that_meets_the_bat_and_score_a_miss(chases, score):
    sim = from_esper.game.simulate(1)
    bat = sim.world.query(from_esper.Bat, Position)[0][2]
    for _ in range(120):
        play(sim, 1, *(toward(bat, place(sim.world, from_esper.Ball)) if chases else ["up"]))
    assert words(sim.world).split() == score
    assert sim.world.count(from_esper.Ball) == 1
    assert 10 < sim.world.count(from_esper.Trail) < 20


@pytest.mark.parametrize(("keys", "glow", "ending"), [([], 1, "home"), (["down"], 0, "dawn")])
def test_the_answer_decides_how_the_cutscene_ends(keys, glow, ending):
    sim = cutscene.game.simulate(1)
    _, lamp = sim.world.single(cutscene.Lamp)
    play(sim, 200)
    assert sim.world.single(Dialogue)[1].speaker == "Skipper"
    play(sim, 1, *keys)
    play_until(
        sim, lambda: sim.scene is cutscene.epilogue, lambda world: ["action"] * (world.tick % 2)
    )
    assert lamp.glow == glow
    through_a_snapshot(sim)
    assert ending in words(sim.world)
