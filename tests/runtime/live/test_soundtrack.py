import gc
import weakref
from io import BytesIO

import numpy as np
import pytest
import soundfile
from pytest import approx

from engine import (
    BadType,
    BadValue,
    Camera,
    Menu,
    NotFound,
    Position,
    Settings,
    Sound,
    World,
    options_screen,
)
from engine.testing import play_script
from tests.recorded_speakers import RATE, Recording, level, levels, sharpest_step


def tone(hertz, seconds=1.0):
    """Whole cycles at half of full scale, so that it loops perfectly."""
    file = BytesIO()
    wave = 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)
    soundfile.write(file, wave, RATE, format="WAV")
    return Sound.from_bytes(file.getvalue())


LOW, HIGH, SHOT = tone(200), tone(500), tone(900, 0.5)
SMOOTH = 0.5 * 2 * np.pi * 200 / RATE
"""The largest step in LOW."""


def low_music(world):
    world.play(LOW, loop=True)


def test_a_fade_rises_and_falls_in_its_time_without_a_click():
    game = Recording()
    game.world.play(LOW, loop=True, fade=1)
    rising = game.listen(1.2)
    game.world.stop(LOW, fade=0.5)
    falling = game.listen(0.7)
    up, down = levels(rising, 200), levels(falling, 200)
    assert up[[0, 5, 11]] == approx([0.03, 0.37, 0.5], abs=0.01)
    assert down[[0, 2, 6]] == approx([0.49, 0.37, 0], abs=0.015)
    assert sharpest_step(np.concatenate((rising, falling))) < 1.05 * SMOOTH


def test_a_sudden_stop_does_not_click():
    game = Recording(low_music)
    before = game.listen(0.35)
    game.world.stop(LOW)
    after = game.listen(0.2)
    assert sharpest_step(np.concatenate((before, after))) < 1.05 * SMOOTH
    assert not after[RATE // 10 :].any()


@pytest.mark.parametrize("how", ["in a scene", "by name", "between scenes"])
def test_a_cross_fade_keeps_its_power(how):
    name = "theme" if how == "by name" else None
    game = Recording(lambda world: world.play(LOW, loop=True, name=name))
    game.listen(0.1)
    if how == "between scenes":
        game.world.switch(lambda world: world.play(HIGH, loop=True, fade=1))
    else:
        game.world.play(HIGH, loop=True, fade=1, name=name)
    if how == "in a scene":
        game.world.stop(LOW, fade=1)
    heard = game.listen(1.2)
    old, new = levels(heard, 200), levels(heard, 500)
    assert np.hypot(old, new) == approx(0.5, abs=0.01)
    assert (old[-1], new[-1]) == approx((0, 0.5), abs=0.001)
    assert (old[5], new[4]) == approx((0.34, 0.31), abs=0.02)


@pytest.mark.parametrize(
    ("pan", "sides"), [(0, (0.5, 0.5)), (-1, (0.5, 0)), (1, (0, 0.5)), (0.5, (0.354, 0.5))]
)
def test_pan(pan, sides):
    game = Recording(lambda world: world.play(LOW, pan=pan))
    assert level(game.listen(0.2), 200) == approx(sides, abs=0.002)


@pytest.mark.parametrize("pitch", [0.5, 1.5, 2])
def test_pitch_changes_the_note_and_the_length(pitch):
    heard = Recording(lambda world: world.play(LOW, pitch=pitch)).listen(2.2)
    assert level(heard[: RATE // 5], 200 * pitch)[0] == approx(0.5, abs=0.005)
    assert np.flatnonzero(heard[:, 0])[-1] / RATE == approx(1 / pitch, abs=0.001)
    assert sharpest_step(heard[: RATE // 3]) < 1.05 * SMOOTH * pitch


def test_one_playing_sound_is_changed_or_stopped_by_its_name():
    game = Recording()
    game.world.play(LOW, name="left", pan=-1)
    game.world.play(LOW, name="right", pan=1, loop=True)
    heard = [game.listen(0.1)]
    game.world.adjust("right", volume=0.5, pitch=2, fade=0.2)
    heard.append(game.listen(0.3))
    heard.append(steady := game.listen(0.1))
    assert (*level(steady, 200), *level(steady, 400)) == approx((0.5, 0, 0, 0.25), abs=0.005)
    game.world.stop("left")
    game.world.adjust("right", pan=0)
    heard.append(game.listen(0.1))
    assert level(game.listen(0.1), 400) == approx((0.25, 0.25), abs=0.005)
    assert level(game.listen(0.1), 200) == approx((0, 0), abs=0.005)
    assert sharpest_step(np.concatenate(heard)) < 2.1 * SMOOTH


def test_a_placed_sound_follows_its_entity_past_the_camera():
    game = Recording(lambda world: world.spawn(Camera((320, 180), center=(1000, 0))))
    bee = game.world.spawn(place := Position(1000, 0))
    game.world.play(LOW, loop=True, at=bee, reach=400)

    def sides_at(x):
        place.x = x
        game.listen(0.1)
        return level(game.listen(0.1), 200)

    assert sides_at(1000) == approx((0.5, 0.5), abs=0.005)
    assert sides_at(840) == approx((0.5, 0.227), abs=0.005)
    assert sides_at(1300) == approx((0.113, 0.25), abs=0.005)
    assert sides_at(1400) == (0, 0)
    assert sides_at(1000) == approx((0.5, 0.5), abs=0.005)
    game.world.despawn(bee)
    assert sides_at(1000) == (0, 0)
    game.world.play(HIGH, loop=True)
    assert list(game.world._loops) == [HIGH]


def test_both_halves_of_a_split_screen_listen_and_a_minimap_does_not():
    game = Recording()
    for size, x in ((160, 180), 0), ((160, 180), 1000), ((40, 40), 2000):
        game.world.spawn(Camera(size, center=(x, 0)))
    for sound, x in (LOW, 0), (HIGH, 1000), (SHOT, 2000):
        game.world.play(sound, at=(x, 0))
    game.frame()
    assert game.started == [LOW, HIGH]


def test_an_effect_stays_where_its_entity_was_despawned():
    game = Recording()
    bomb = game.world.spawn(Position(320, 90))
    game.world.play(LOW, at=bomb)
    game.world.despawn(bomb)
    assert level(game.listen(0.2), 200) == approx((0.227, 0.5), abs=0.005)


def test_of_many_placed_loops_the_nearest_are_heard():
    game = Recording()
    for x in range(40):
        game.world.play(LOW, loop=True, at=(400 + x, 90))
    game.world.play(HIGH, loop=True, at=Position(160, 90))
    assert level(game.listen(0.1), 500)[0] == approx(0.5, abs=0.005)


def test_music_and_effects_have_a_volume_each():
    def scene(world):
        world.play(LOW, loop=True)
        world.play(HIGH, loop=True, music=False)
        world.play(SHOT)

    settings = Settings(volume=0.5, music_volume=0.2, effects_volume=0.8)
    heard = Recording(scene, stored=[settings]).listen(0.2)
    assert [level(heard, hertz)[0] for hertz in (200, 500, 900)] == approx([0.05, 0.2, 0.2], 0.01)


def test_the_options_screen_sets_both_volumes():
    sim = Recording(options_screen).sim
    play_script(sim, "- down - left - down - left - left -")
    settings = sim.world.stored(Settings)
    assert (settings.volume, settings.music_volume, settings.effects_volume) == (1, 0.9, 0.8)
    assert sim.world.single(Menu)[1].current == "Effects"


@pytest.mark.parametrize("pitch", [1, 1.3])
@pytest.mark.parametrize("part", [(0.2, 0.3), (0.2013, 0.3038), (0, 0.1013)])
def test_there_is_no_click_at_a_loop_point(part, pitch):
    heard = Recording(lambda world: world.play(LOW, loop=part, pitch=pitch)).listen(1.5)
    assert sharpest_step(heard) < 1.3 * SMOOTH * pitch
    assert np.abs(heard[-RATE // 10 :]).max() > 0.49


def test_an_introduction_plays_once_and_then_the_rest_repeats():
    song = Sound.chain(tone(200, 0.3), tone(500, 0.2), tone(900, 0.2))
    heard = Recording(lambda world: world.play(song, loop=(0.3, 0.5))).listen(1.2)
    assert list(levels(heard, 200) > 0.4) == [True] * 3 + [False] * 9
    assert list(levels(heard, 500) > 0.4) == [False] * 3 + [True] * 9


def test_a_whole_loop_repeats_sample_for_sample():
    heard = Recording(low_music).listen(2.5)
    assert heard[:, 0] == approx(np.tile(LOW.samples[:, 0], 3)[: len(heard)] / 32767)


@pytest.mark.parametrize("fade", [0, 0.4])
@pytest.mark.parametrize("start", [low_music, lambda world: world.add_systems(low_music)])
def test_music_that_the_next_scene_loops_too_is_unbroken(start, fade):
    game = Recording(low_music)
    before = game.listen(0.15)
    game.world.switch(start, fade=fade)
    game.sim.stage.settle()
    heard = np.concatenate((before, game.frame(ticks=0), game.listen(0.7)))
    assert heard[:, 0] == approx(LOW.samples[: len(heard), 0] / 32767)


def test_music_goes_with_a_scenes_fade():
    game = Recording(low_music)
    game.listen(0.1)
    game.world.switch(lambda world: None, fade=1)
    assert levels(game.listen(1.2), 200)[[3, 7, 11]] == approx([0.5, 0.36, 0], abs=0.03)


@pytest.mark.parametrize("kind", ["OGG", "MP3", "WAV"])
def test_a_long_track_is_decoded_only_as_it_plays(kind):
    file, rate = BytesIO(), 8000
    soundfile.write(file, 0.4 * np.sin(np.arange(12 * rate) * 0.3), rate, format=kind)
    track, whole = (Sound.from_bytes(file.getvalue()) for _ in range(2))
    game = Recording(lambda world: world.play(track, loop=True))
    first = game.frame()
    assert track._samples is None
    assert track._reader.decoded <= 16384
    heard = np.concatenate((first, game.listen(2.5)))[:, 0] * 32767
    assert np.abs(heard - np.tile(whole.samples[:, 0], 2)[: len(heard)]).max() < 1.01


def gunner(world):
    def fire(world):
        if world.input.pressed("action"):
            world.stop("shot")
            world.play(SHOT, name="shot", pitch=world.random.choice((1, 1.001)))
        if world.input.pressed("down"):
            world.stop(LOW)

    low_music(world)
    world.add_systems(fire)


def roll_back(game, snapshot, script):
    """Run the ticks since the snapshot again with other input, as netplay does within a frame."""
    now = game.sim.ticks
    game.sim.restore(snapshot)
    play_script(game.sim, script)
    game.sim.step(now - game.sim.ticks)
    game.sim.controls.push("action", 0)


@pytest.fixture
def shot():
    """A game that fired on the third of the five ticks since its snapshot."""
    game = Recording(gunner)
    game.listen(0.1)
    snapshot = game.sim.snapshot()
    for tick in range(5):
        if tick == 2:
            game.sim.tap("action")
        game.frame()
    return game, snapshot


@pytest.mark.parametrize("script", ["-:2 action -", "action -", "-:3 action -"])
def test_ticks_that_run_again_never_play_a_sound_twice(shot, script):
    game, snapshot = shot
    for _ in range(3):
        roll_back(game, snapshot, script)
        game.frame()
    assert level(game.listen(0.3)[-RATE // 10 :], 900)[0] > 0.45
    assert game.started == [LOW, SHOT]


def test_a_sound_that_a_rollback_puts_off_plays_once(shot):
    game, snapshot = shot
    roll_back(game, snapshot, "-")
    game.frame()
    game.sim.tap("action")
    game.listen(0.1)
    assert game.started == [LOW, SHOT]


def test_a_rollback_adds_what_was_missed_and_cuts_what_never_happened(shot):
    game, snapshot = shot
    roll_back(game, snapshot, "-")
    assert level(game.listen(0.35)[-RATE // 10 :], 900)[0] < 0.001
    snapshot = game.sim.snapshot()
    game.listen(0.1)
    roll_back(game, snapshot, "action -")
    assert level(game.listen(0.1), 900)[0] > 0.45


def test_music_that_was_stopped_by_mistake_goes_on_from_where_it_was(shot):
    game, snapshot = shot
    game.sim.tap("down")
    game.listen(0.1)
    roll_back(game, snapshot, "-")
    assert levels(game.listen(0.2), 200)[1] == approx(0.5, abs=0.005)
    assert game.started.count(LOW) == 1


def test_music_that_is_stopped_and_played_again_starts_again():
    game = Recording(low_music)
    game.listen(0.1)
    game.world.stop(LOW)
    game.listen(0.1)
    low_music(game.world)
    game.frame()
    assert game.started == [LOW, LOW]


def test_after_a_rewind_the_player_hears_those_ticks_anew(shot):
    game, snapshot = shot
    game.sim.restore(snapshot)
    game.frame(ticks=0, silent=True)
    assert level(game.listen(0.2)[-RATE // 10 :], 900)[0] < 0.001
    game.sim.tap("action")
    game.frame()
    assert game.started == [LOW, SHOT, SHOT]


def campfire(world):
    world.play(SHOT)
    world.play(HIGH, loop=(0.1, None), at=world.spawn(Position(160, 90)), name="fire")
    low_music(world)


def test_a_load_brings_back_the_saved_loops_and_replays_no_effect():
    game = Recording(campfire)
    game.world.adjust("fire", volume=0.4)
    game.world.save()
    game.listen(0.1)
    game.world.stop("fire")
    game.listen(0.8)
    game.world.load()
    heard = game.listen(0.2)[-RATE // 10 :]
    assert [level(heard, hertz)[0] for hertz in (200, 500)] == approx([0.5, 0.2], abs=0.01)
    assert game.started == [SHOT, HIGH, LOW, HIGH]


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"pan": 2}, BadValue, "pan goes from -1 to 1"),
        ({"pitch": 440}, BadValue, "pitch goes from"),
        ({"fade": float("nan")}, BadValue, "fade"),
        ({"fade": "slow"}, BadType, "is a number"),
        ({"loop": (0.5, 2)}, BadValue, "doesn't fit"),
        ({"loop": (0.5, 0.5)}, BadValue, "apart"),
        ({"at": 7}, NotFound, "no entity 7"),
        ({"at": (1, 2, 3)}, BadValue, "place"),
        ({"reach": 0}, BadValue, "above 0"),
        ({"name": 3}, BadType, "name is text"),
    ],
)
def test_a_slip_fails_at_the_call_and_changes_nothing(options, error, cause):
    world = World()
    with pytest.raises(error, match=cause):
        world.play(LOW, **{"loop": True} | options)
    assert not world._loops
    assert not world._bus.queue


def test_requests_that_no_speakers_take_keep_no_scene_alive():
    sim = Recording(campfire).sim
    first = weakref.ref(sim.world)
    sim.world.switch(campfire)
    sim.step(2)
    gc.collect()
    assert first() is None
