import os
import subprocess
import sys
from ctypes.util import find_library

import numpy as np
import pytest

from engine import Sound, SoundPlayed
from engine.backend.desktop import speakers
from engine.runtime.live.mixer import Mixer


class Card:
    """As pyglet's XAudio2 driver: without a device, its players call methods of None."""

    def __init__(self):
        self.present, self.players = True, []

    def new_player(self, stream, buffer_seconds):
        self.players.append(Player(self, stream.sound))
        return self.players[-1]

    def heard(self):
        """When the device is back, pyglet revives each player that was playing."""
        return [p.source for p in self.players if p.playing and p._audio_player]


class Player:
    def __init__(self, card, source):
        self.card, self.source, self.playing, self._audio_player = card, source, False, None

    def touch_device(self):
        if not self.card.present:
            raise AttributeError("'NoneType' object has no attribute 'CreateSourceVoice'")

    volume = property(fset=lambda self, volume: self._audio_player and self.touch_device())

    def play(self):
        self.playing = True
        self.touch_device()
        self._audio_player = object()

    def pause(self):
        self.playing = False

    def delete(self):
        self.touch_device()
        self._audio_player = None


def test_a_lost_device_is_silence_and_the_music_returns_with_it(monkeypatch):
    card, now = Card(), [0]
    monkeypatch.setattr(speakers, "_open_device", lambda: card.new_player)
    monkeypatch.setattr(speakers, "monotonic", lambda: now[0])
    mixer, beep = Mixer(speakers.Speakers()), Sound.synth()
    first, second = Sound.tune("C4"), Sound.tune("E4")

    def second_of(music, volume, effect=None):
        for _ in range(60):
            now[0] += 1 / 60
            mixer.begin_frame(now[0], volume, volume)
            mixer.loop([(SoundPlayed(music, 1, True), (1, 0))])
            if effect:
                mixer.play(SoundPlayed(effect))

    second_of(first, 1)
    card.present = False
    second_of(second, 1, beep)
    second_of(second, 0.5, beep)
    assert len(card.players) < 6
    card.present = True
    second_of(second, 0.5)
    assert card.heard() == [second]


def run_with_real_speakers(code, display, *, drivers=("openal",), **variables):
    script = f"""
import time, pyglet
pyglet.options["audio"] = {drivers!r}
from engine import Sound, SoundPlayed
from engine.backend.desktop.speakers import Speakers
from engine.runtime.live.mixer import Mixer
speakers = Mixer(Speakers())
{code}
speakers.stop()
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
speakers.play(SoundPlayed(sound))
speakers.loop([(SoundPlayed(sound, 1, True), (1, 0))])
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
    speakers.play(SoundPlayed(Sound.synth("sine", pitch, 0.01), 0.001))
speakers.play(SoundPlayed(Sound.synth("sine", 1000, 0.2)))
hum = Sound.synth("sine", 400, 0.05, attack=0, release=0)
speakers.loop([(SoundPlayed(hum, 1, True), (1, 0))])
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


@pytest.mark.display
@pytest.mark.skipif(not find_library("openal"), reason="OpenAL Soft (libopenal1) isn't installed")
def test_pan_pitch_and_a_fade_reach_the_device(display, tmp_path):
    import soundfile

    (tmp_path / "alsoft.conf").write_text(f"[wave]\nfile={tmp_path / 'out.wav'}\n")
    code = """
hum = Sound.synth("sine", 500, 5, attack=0, release=0)
for frame in range(90):
    speakers.begin_frame(frame / 60)
    speakers.loop([(SoundPlayed(hum, 1, True, fade=1, pan=1, pitch=2), (1, 0))])
    time.sleep(1 / 60)
    pyglet.app.platform_event_loop.dispatch_posted_events()
"""
    settings = {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "alsoft.conf")}
    run_with_real_speakers(code, display, **settings)
    samples, rate = soundfile.read(tmp_path / "out.wav")
    left, right = samples.T
    assert np.abs(np.fft.rfft(right)).argmax() * rate / len(right) == pytest.approx(1000, abs=5)
    assert np.abs(left).max() < 0.02 * np.abs(right).max()
    size = rate // 50
    peaks = np.abs(right[: len(right) // size * size]).reshape(-1, size).max(axis=1)
    rising = peaks[: peaks.argmax()] / peaks.max()
    assert ((rising > 0.05) & (rising < 0.95)).sum() >= 15
    assert np.diff(rising).min() > -0.02
