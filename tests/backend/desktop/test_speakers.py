import os
import subprocess
import sys
from ctypes.util import find_library

import numpy as np
import pytest

from engine.assets.audio.sound import Sound
from engine.backend.desktop import speakers as module
from engine.backend.desktop.speakers import MAX_COPIES, MAX_EFFECTS, MAX_LOOPS, Speakers

BEEP, MUSIC = Sound.synth(seconds=1), Sound.tune("C4 E4")


class Player:
    def __init__(self, sound):
        self.source, self.playing, self.deleted = sound, False, False

    def play(self):
        self.playing = True

    def pause(self):
        self.playing = False

    def delete(self):
        self.playing, self.deleted = False, True


class Rig:
    def __init__(self, monkeypatch):
        self.now, self.players = 0, []
        monkeypatch.setattr(module, "monotonic", lambda: self.now)
        monkeypatch.setattr(module, "_open_device", lambda: self.new_player)
        self.speakers = Speakers()

    def new_player(self, sound, looping):
        self.players.append(Player(sound))
        return self.players[-1]

    def heard(self):
        return [(player.source, player.volume) for player in self.players if player.playing]


@pytest.fixture
def rig(monkeypatch):
    return Rig(monkeypatch)


def test_300_requests_in_a_frame_are_one_voice_at_the_loudest(rig):
    for count in range(300):
        rig.now += 0.0005
        rig.speakers.play(BEEP, 0.8 if count == 7 else 0.2)
    assert rig.heard() == [(BEEP, 0.8)]


def test_a_sound_overlaps_itself_up_to_a_limit(rig):
    for _ in range(20):
        rig.now += 1 / 60
        rig.speakers.loop({})
        rig.speakers.play(BEEP, 1)
    assert [player for player in rig.players if not player.deleted] == rig.players[-MAX_COPIES:]


def test_past_the_cap_the_oldest_effect_is_cut_and_never_the_music(rig):
    rig.speakers.loop({MUSIC: 1})
    sounds = [Sound.synth(pitch=100 + count) for count in range(300)]
    for sound in sounds:
        rig.speakers.play(sound, 1)
    assert [sound for sound, _ in rig.heard()] == [MUSIC, *sounds[-MAX_EFFECTS:]]
    rig.speakers.loop(dict.fromkeys(sounds, 1))
    assert len(rig.heard()) == MAX_EFFECTS + MAX_LOOPS


def test_finished_effects_are_let_go(rig):
    rig.speakers.play(BEEP, 1)
    rig.now = 0.9
    rig.speakers.loop({})
    assert rig.heard()
    rig.now = 2
    rig.speakers.loop({})
    assert rig.players[0].deleted


def test_a_loop_pauses_resumes_and_stops_without_restarting(rig):
    rig.speakers.loop({MUSIC: 1})
    rig.speakers.loop({Sound.tune("C4 E4"): 0.5})
    assert rig.heard() == [(MUSIC, 0.5)]
    rig.speakers.loop({}, [MUSIC, BEEP])
    assert rig.heard() == []
    rig.speakers.loop({MUSIC: 1}, [MUSIC])
    assert rig.heard() == [(MUSIC, 1)]
    rig.speakers.loop({})
    assert [player.deleted for player in rig.players] == [True]


def test_the_master_volume_changes_what_is_playing(rig):
    rig.speakers.play(BEEP, 0.5)
    rig.speakers.loop({MUSIC: 1})
    rig.speakers.volume = 0.5
    assert rig.heard() == [(BEEP, 0.25), (MUSIC, 0.5)]
    rig.speakers.volume = 0
    rig.speakers.play(Sound.synth(), 1)
    assert rig.heard() == [(BEEP, 0), (MUSIC, 0)]


def test_closing_stops_everything_for_good(rig):
    rig.speakers.play(BEEP, 1)
    rig.speakers.loop({MUSIC: 1})
    rig.speakers.close()
    rig.speakers.play(BEEP, 1)
    rig.speakers.loop({MUSIC: 1})
    assert [player.deleted for player in rig.players] == [True, True]


def run_with_real_speakers(code, display, *, drivers=("openal",), **variables):
    script = f"""
import time, pyglet
pyglet.options["audio"] = {drivers!r}
from engine.assets.audio.sound import Sound
from engine.backend.desktop.speakers import Speakers
speakers = Speakers()
{code}
speakers.close()
"""
    environment = os.environ | {"DISPLAY": display} | variables
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.display
@pytest.mark.parametrize("drivers", [("openal",), ()])
def test_no_device_means_silence_and_a_clean_terminal(display, tmp_path, drivers):
    (tmp_path / "alsoft.conf").write_text("[alsa]\ndevice=absent\n")
    code = """
sound = Sound.synth()
speakers.play(sound, 1)
speakers.loop({sound: 1})
assert sound._samples is None
"""
    settings = {"ALSOFT_DRIVERS": "alsa", "ALSOFT_CONF": str(tmp_path / "alsoft.conf")}
    run_with_real_speakers(code, display, drivers=drivers, **settings)


@pytest.mark.display
@pytest.mark.skipif(not find_library("openal"), reason="OpenAL Soft (libopenal1) isn't installed")
def test_real_samples_reach_the_device(display, tmp_path):
    import soundfile

    (tmp_path / "alsoft.conf").write_text(f"[wave]\nfile={tmp_path / 'out.wav'}\n")
    code = """
for pitch in range(5000, 5300):
    speakers.play(Sound.synth("sine", pitch, 0.01), 0.001)
speakers.play(Sound.synth("sine", 1000, 0.2), 1)
speakers.loop({Sound.synth("sine", 400, 0.05, attack=0, release=0): 1})
for _ in range(60):
    time.sleep(0.02)
    pyglet.app.platform_event_loop.dispatch_posted_events()
"""
    settings = {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "alsoft.conf")}
    run_with_real_speakers(code, display, **settings)
    samples, rate = soundfile.read(tmp_path / "out.wav")
    size = rate // 100
    slices = samples[: len(samples) // size * size, 0].reshape(-1, size)
    levels = np.abs(np.fft.rfft(slices)) / size
    effect, loop = np.flatnonzero(levels[:, 10] > 0.02), np.flatnonzero(levels[:, 4] > 0.02)
    assert 15 <= len(effect) <= 21
    assert len(loop) > 80
    assert (np.diff(loop[:80]) == 1).all()
