import numpy as np
import pytest

from engine import Menu, Settings, SoundPlayed, Text
from games.invaders import art, game, sounds
from games.invaders.parts import Invaded, Round
from games.invaders.scenes import HighScore, play


def until(sim, scene, limit=200, bot=False):
    for _ in range(limit):
        if sim.world.scene == scene:
            return
        (sim.autoplay if bot else sim.step)(1)
    raise AssertionError(f"It is still in {sim.world.scene}, not {scene}.")


def press(sim, *actions):
    for action in actions:
        sim.tap(action)
        sim.step(2)


def texts(sim):
    return [text.text for _, text in sim.world.query(Text)]


def lose(sim, score):
    sim.world.resource(Round).score = score
    sim.world.emit(Invaded())
    until(sim, "game_over")


def test_the_title_shows_the_score_table_and_starts_a_game():
    sim = game.simulate()
    assert {"MYSTERY", "30 POINTS", "20 POINTS", "10 POINTS"} <= set(texts(sim))
    press(sim, "action")
    until(sim, "play")
    assert {"SCORE", "00000", "01"} <= set(texts(sim))


def test_an_idle_title_gives_way_to_a_silent_demo_that_sets_no_record():
    sim = game.simulate(seed=2)
    sim.step(600)
    press(sim, "down")
    sim.step(600)
    assert sim.world.scene == "title"
    until(sim, "demo")
    demo = sim.world.resource(Round)
    until(sim, "title", 2500)
    assert demo.score > 0
    assert sim.world.stored(HighScore).points == 0
    assert sounds.LASER not in {played.sound for played in sim.events(SoundPlayed)}


def test_any_key_ends_the_demo():
    sim = game.simulate()
    until(sim, "demo", 800)
    sim.step(30)
    press(sim, "left")
    until(sim, "title", 30)


def test_pause_stops_the_game_and_leaving_by_it_keeps_the_record():
    sim = game.simulate(scene=play)
    world = sim.world
    world.resource(Round).score = 70
    press(sim, "pause")
    tick = world.tick
    sim.step(30)
    assert (sim.world.scene, world.tick) == ("paused", tick)
    press(sim, "pause")
    assert sim.world is world
    press(sim, "pause", "up", "action")
    until(sim, "title")
    assert "HIGH SCORE  00070" in texts(sim)


def test_only_a_better_score_replaces_the_high_score():
    sim = game.simulate(scene=play)
    for score, verdict in ((500, "A new high score!"), (200, "Best 500")):
        lose(sim, score)
        assert verdict in sim.world.single(Menu)[1]["Title"].hint
        assert sim.world.stored(HighScore).points == 500
        press(sim, "action")
        sim.step(45)
        assert sim.world.scene == "game_over", "A late shot must not dismiss the menu."
        press(sim, "action")
        until(sim, "play")
        sim.step(30)


@pytest.mark.parametrize("way_in", [(), ("action", "pause")])
def test_the_crt_look_is_a_kept_option_from_the_title_and_from_pause(way_in):
    sim = game.simulate()
    for action in way_in:
        press(sim, action)
        sim.step(30)
    before = sim.world.stored(Settings).effect
    press(sim, "down", "action")
    assert sim.world.scene == "options_screen"
    press(sim, *["down"] * 5)
    assert sim.world.single(Menu)[1].current == "CRT"
    press(sim, "action")
    assert sim.world.stored(Settings).effect != before


@pytest.mark.slow
def test_the_bot_clears_the_first_wave_on_at_least_8_of_10_seeds():
    cleared = 0
    for seed in range(1, 11):
        sim = game.simulate(seed)
        until(sim, "play", bot=True)
        first_game = sim.world.resource(Round)
        while first_game.lives and first_game.wave == 1:
            sim.autoplay(100)
        cleared += first_game.wave > 1
    assert cleared >= 8


def test_the_bot_plays_again_after_game_over():
    sim = game.simulate(scene=play)
    lose(sim, 10)
    until(sim, "play", bot=True)
    assert sim.world.resource(Round).lives == 3


def test_a_restored_game_goes_on_exactly_as_the_first_did():
    sim = game.simulate(seed=3)
    sim.autoplay(900)
    snapshot = sim.snapshot()
    sim.autoplay(600)
    other = game.simulate(seed=4)
    other.restore(snapshot)
    other.autoplay(600)
    assert other.world.resource(Round).score > 0
    assert other.digest() == sim.digest()


@pytest.mark.gl
def test_the_sprites_are_drawn_where_their_masks_are():
    sim = game.simulate(scene=play)
    picture = np.asarray(sim.screenshot().convert("RGB"))
    for figure, x, y in ((art.ALIENS[0][0], 24, 128), (art.PLAYER, 16, 216), (art.SHIELD, 32, 192)):
        solid, (w, h) = figure.shape.to_array(), figure.shape.size
        halo = (figure.image.width - w) // 2
        expected = figure.image.pixels[halo : halo + h, halo : halo + w, :3]
        assert abs(picture[y : y + h, x : x + w][solid] - expected[solid].astype(int)).max() < 12
