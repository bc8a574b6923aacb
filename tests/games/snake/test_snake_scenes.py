import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine import GridMover, Position, SoundPlayed, Sprite, Text, options_screen
from games.snake import art, game, sounds
from games.snake.mazes import BOARD, GRID, TILES
from games.snake.rules import Apple, Round, Setup, Snake, Star
from games.snake.scenes import Preview, Records, game_over, paused, play, title, win


def tap(sim, *actions, wait=2):
    for action in actions:
        sim.tap(action)
        sim.step(wait)


def playing(maze="Meadow", apple=(0, 0), **options):
    sim = game.simulate(1, play, resources=[Setup("Normal", maze)], **options)
    entity, _ = sim.world.single(Apple)
    sim.world.add(entity, Apple(apple, 0), Position(*GRID.center(apple)))
    return sim


def crashed(**options):
    """One apple, and then the wall."""
    sim = playing("Garden", apple=(7, 1), **options)
    tap(sim, "up", wait=130)
    return sim


def test_the_title_previews_and_keeps_the_choice_and_starts_that_game():
    sim = game.simulate(stored=[Records({"Fast Garden": 120})])
    tap(sim, "down", "right", "down", "right")
    assert sim.world.single(Preview, Sprite)[2].image == art.board("Garden", 7)
    assert sim.world.single(Preview, Text)[2].text == "Best 120"
    tap(sim, "up", "up", "action")
    assert sim.scene is play
    assert sim.world.resource(Setup) == sim.world.stored(Records).last == Setup("Fast", "Garden")


def test_a_stored_choice_that_no_longer_exists_gives_way_to_the_default():
    sim = game.simulate(stored=[Records(last=Setup("Fast", "Moon"))])
    assert sim.world.resource(Setup) == Setup()


def test_the_title_snake_laps_the_board_without_leaving_it():
    sim = game.simulate()
    for _ in range(80):
        sim.step(12)
        assert sim.world.single(GridMover)[1].tile in TILES


def test_the_title_quits():
    sim = game.simulate()
    tap(sim, "up", "action")
    assert sim.ended


def test_pausing_holds_the_snake_until_the_game_resumes():
    sim = playing()
    tap(sim, "right", "pause")
    _, _, position = sim.worlds[0].single(Snake, Position)
    x = position.x
    sim.step(60)
    assert (sim.scene, position.x) == (paused, x)
    tap(sim, "pause")
    assert sim.scene is play and position.x > x


@pytest.mark.parametrize(
    ("start", "keys"),
    [(game.simulate, ["up", "up"]), (playing, ["pause", "down"]), (crashed, ["down"])],
    ids=["title", "pause", "game over"],
)
def test_every_menu_offers_the_options(start, keys):
    sim = start()
    tap(sim, *keys)
    menu = sim.scene
    tap(sim, "action")
    assert sim.scene is options_screen
    tap(sim, "pause")
    assert sim.scene is menu


def test_a_crash_keeps_the_record_of_its_own_speed_and_maze_and_offers_another_game():
    sim = crashed(stored=[Records({"Fast Garden": 500})])
    assert (sim.scene, sim.status()["score"]) == (game_over, 10)
    assert sim.world.stored(Records).best == {"Fast Garden": 500, "Normal Garden": 10}
    assert {sounds.BITES[0], sounds.CRASH} <= {event.sound for event in sim.events(SoundPlayed)}
    tap(sim, "action")
    assert (sim.scene, sim.status()["score"]) == (play, 0)
    assert sim.world.resource(Setup).maze == "Garden"


def test_a_lower_score_leaves_the_record():
    sim = crashed(stored=[Records({"Normal Garden": 50})])
    assert sim.world.stored(Records).best == {"Normal Garden": 50}


def test_a_record_survives_leaving_by_the_pause_menu():
    sim = playing(apple=(8, 6))
    tap(sim, "right", wait=9)
    tap(sim, "pause", "up", "action")
    assert sim.scene is title
    assert sim.world.stored(Records).best == {"Normal Meadow": 10}


def test_a_record_survives_quitting_in_mid_game():
    sim = playing(apple=(8, 6))
    tap(sim, "right", wait=9)
    sim.world.quit()
    sim.step()
    assert sim.world.stored(Records).best == {"Normal Meadow": 10}


def test_eating_the_last_apple_shows_the_win():
    sim = playing(apple=(8, 6))
    sim.world.resource(Round).walls = frozenset(TILES) - {(column, 6) for column in range(4, 9)}
    tap(sim, "right", wait=90)
    assert (sim.scene, sim.status()["phase"]) == (win, "won")


def test_the_bot_plays_from_the_title_and_again_after_game_over():
    for sim in game.simulate(), crashed():
        sim.autoplay(700)
        assert sim.scene is play
        assert sim.status()["apples"] >= 3


def test_the_same_seed_and_inputs_give_the_same_digest_whatever_the_hash_seed():
    code = "from games.snake import game; s = game.simulate(7); s.autoplay(900); print(s.digest())"
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", code],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            cwd=Path(__file__).parents[3],
            text=True,
        ).strip()
        for hash_seed in ("1", "2")
    }
    sim = game.simulate(7)
    sim.autoplay(900)
    assert digests == {sim.digest()}


def test_a_restored_game_plays_on_exactly_as_the_unbroken_one():
    sim, other = game.simulate(5), game.simulate(99)
    while not sim.world.count(Star):
        sim.autoplay()
    other.restore(sim.snapshot())
    for _ in range(6):
        sim.autoplay(101)
        other.autoplay(101)
        assert other.digest() == sim.digest()
    assert other.status()["apples"] > 5


def test_a_game_restored_at_game_over_goes_on_to_the_same_next_game():
    sim, other = crashed(), game.simulate(99)
    other.restore(sim.snapshot())
    assert other.scene is game_over
    for each in sim, other:
        each.autoplay(300)
    assert other.digest() == sim.digest()


def is_snake(pixels, x, y):
    """Whether the pixel is the snake's bright green or the yellow of its spots."""
    _, green, blue = pixels[int(y), int(x), :3].astype(int)
    return green > 140 and green > blue + 60


@pytest.mark.gl
@pytest.mark.parametrize("way", ["right", "up", "down"])
def test_the_body_is_drawn_unbroken_round_corners_and_through_the_wrap(way):
    sim = playing()
    tap(sim, way, wait=8)
    for _ in range(24):
        sim.step(5)
        pixels = np.asarray(sim.screenshot())
        _, mover = sim.world.single(GridMover)
        # The head covers the first 16 pixels behind its centre.
        for back in range(18, 66, 2):
            steps, along = divmod(mover.offset - back, 24)
            here = (*GRID.center(mover.tile), *mover.facing)
            x, y, dx, dy = mover.trail[-int(steps) - 1] if steps else here
            x = (x + dx * along - BOARD.x) % BOARD.w + BOARD.x
            y = (y + dy * along - BOARD.y) % BOARD.h + BOARD.y
            assert is_snake(pixels, x, y)


@pytest.mark.gl
@pytest.mark.parametrize(
    ("keys", "edges"),
    [
        (["right"], [(0, 0), (-1, 0)]),
        (["up", "left"], [(0, 0), (-1, 0)]),
        (["up"], [(0, 0), (0, -1)]),
        (["down"], [(0, 0), (0, -1)]),
    ],
)
def test_a_head_that_crosses_an_edge_shows_on_both_sides_at_once(keys, edges):
    sim = playing()
    tap(sim, *keys)
    _, _, position = sim.world.single(Snake, Position)
    while position.x != BOARD.x and position.y != BOARD.y:
        sim.step()
    pixels = np.asarray(sim.screenshot())
    for dx, dy in edges:
        x = (position.x + dx - BOARD.x) % BOARD.w + BOARD.x
        y = (position.y + dy - BOARD.y) % BOARD.h + BOARD.y
        patch = pixels[int(y) - 8 : int(y) + 9, int(x) - 8 : int(x) + 9, :3]
        assert (patch == 255).all(axis=2).any(), "the white of an eye"
