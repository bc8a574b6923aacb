from dataclasses import dataclass

import pytest
from PIL import Image

from engine import Game, Quitting, Sound, World
from engine.runtime.live.driver import Driver, RecordingDriver
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Replay
from engine.tools.playing.play import PlayOptions, start
from tests.fake_platform import FakePlatform

BEEP, MUSIC = Sound.synth(seconds=1), Sound.tune("C4 E4")


@dataclass
class Farewells:
    count: int = 0


def empty(world):
    pass


def noisy(world):
    world.play(MUSIC, 0.5, loop=True)
    world.add_systems(lambda world: world.input.pressed("action") and world.play(BEEP))


def fragile(world):
    world.on(Quitting, lambda world, _: world.store(Farewells(world.stored(Farewells).count + 1)))
    world.add_systems(lambda world: world.input.pressed("action") and 1 / 0)


@pytest.fixture
def play():
    made = []

    def begin(driver, **options):
        if not isinstance(driver, Driver):
            driver = Driver(Game("Loop", driver, (320, 180)).simulate())
        made.append(FakePlatform(driver, **options))
        return made[-1], driver.sim

    yield begin
    for platform in made:
        platform.loop.close()


@pytest.mark.parametrize("rate", [60, 75, 144, 240])
def test_a_second_is_60_ticks_at_any_frame_rate(play, rate):
    platform, sim = play(empty)
    assert platform.frames(rate + 1, rate)
    assert (sim.ticks, platform.swaps) == (60, rate + 1)


def test_the_picture_and_the_mouse_are_letterboxed_alike(play):
    platform, sim = play(empty, size=(640, 760))
    platform.sink.point(21, 200 + 41)
    platform.frames(2)
    assert platform.renderer.presented[-1][1] == (0, 200, 640, 360)
    assert sim.world.input.mouse == (10, 20)


def test_sounds_play_and_follow_the_mute_key(play):
    platform, _ = play(noisy)
    platform.sink.control("space", 1)
    platform.frames(2)
    assert platform.audio.heard() == [(MUSIC, 0.5), (BEEP, 1)]
    platform.sink.control("f10", 1)
    platform.frames()
    assert platform.audio.heard() == [(MUSIC, 0), (BEEP, 0)]
    platform.loop.close()
    assert platform.audio.heard() == []


def test_full_screen_is_asked_for_once(play):
    platform, _ = play(empty)
    platform.sink.control("f11", 1)
    platform.frames(5)
    assert platform.fullscreens == [True]


def test_losing_the_focus_lets_go_of_keys_and_buttons_but_not_of_a_pad(play):
    platform, sim = play(empty)
    for name in ("space", "mouse:left", "pad:left"):
        platform.sink.control(name, 1)
    platform.frames(2)
    platform.sink.release_all()
    platform.frames()
    assert sim.world.input.down == ("left",)


def test_a_hidden_screen_is_not_drawn_and_the_game_goes_on(play):
    platform, sim = play(empty)
    platform.visible = False
    platform.frames(31)
    assert (sim.ticks, platform.swaps, platform.renderer.presented) == (30, 0, [])


def test_f12_keeps_the_picture_at_the_screens_whole_scale(play, data_folder):
    platform, _ = play(empty, size=(1000, 700))
    platform.sink.control("f12", 1)
    platform.frames(3)
    (file,) = data_folder.glob("*/screenshots/*.png")
    with Image.open(file) as picture:
        assert picture.size == (960, 540)


def test_an_overlay_covers_the_whole_screen(play):
    class Annotating(Driver):
        def overlay(self, surface):
            return World()

    platform, _ = play(Annotating(Game("Loop", empty).simulate()), size=(1280, 721))
    platform.frames()
    ((frame, area),) = platform.overlay.presented
    assert (frame.size, area) == ((640, 360), (0, 1, 1280, 720))


def test_a_crash_ends_the_run_without_raising_and_leaves_its_replay(play):
    driver = RecordingDriver(Recorder(Game("Fragile", fragile)))
    platform, _ = play(driver)
    platform.frames(3)
    platform.sink.control("space", 1)
    assert not platform.frames(2)
    crash = driver.crashed(platform.loop.error)
    assert crash.message == "Fragile crashed on tick 3."
    assert Replay.load(crash.replay).contents.crash.startswith("ZeroDivisionError")


def test_what_a_key_raises_ends_the_run_though_a_callback_would_swallow_it(play):
    class Touchy(Driver):
        def control(self, name, strength):
            raise LookupError(name)

    platform, _ = play(Touchy(Game("Loop", empty).simulate()))
    platform.sink.control("f7", 1)
    assert not platform.frames()
    assert platform.loop.error.args == ("f7",)


def test_a_trackpads_fractions_add_up_to_presses(play):
    platform, sim = play(empty)
    seen = []
    sim.observers.append(lambda sim, given: seen.append(given))
    for clicks in (0, *[0.1] * 25, -0.75, -0.25, 1):
        platform.sink.scroll(clicks)
        platform.frames()
    presses = [name for given in seen for name in given.controls]
    assert presses == ["wheel:up", "wheel:up", "wheel:down", "wheel:up"]
    assert sum(given.wheel for given in seen) == pytest.approx(2.5)


def test_ending_writes_the_replay_and_delivers_quitting_once(play, tmp_path):
    game = Game("Fragile", fragile)
    driver = RecordingDriver(start(game, PlayOptions()))
    driver.record = tmp_path / "run.replay"
    platform, _ = play(driver)
    platform.frames(5)
    driver.end()
    driver.end()
    assert not platform.frames()
    assert len(Replay.load(tmp_path / "run.replay")) == 4
    assert start(game, PlayOptions()).sim.world.stored(Farewells) == Farewells(1)
