import os
import subprocess
import sys
from ctypes.util import find_library

import numpy as np
import pytest


def run_with_real_speakers(code, display, *, drivers=("openal",), **variables):
    script = f"""
import time, pyglet
pyglet.options["audio"] = {drivers!r}
from engine.assets.audio.sound import Sound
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
