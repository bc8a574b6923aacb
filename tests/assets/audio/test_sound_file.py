import numpy as np
import pytest
import soundfile

from engine import Sound


@pytest.mark.parametrize("rate", [50, 999, 1000, 200_000, 200_001, 384_000, 768_000])
def test_any_rate_is_brought_within_what_drivers_take_at_the_same_pitch(tmp_path, rate):
    def wave(count, rate):
        return 0.5 * np.sin(2 * np.pi * 3 * np.arange(count) / rate)[:, None] * [1, -1]

    soundfile.write(tmp_path / "a.wav", wave(rate // 2, rate), rate)
    sound = Sound.load(tmp_path / "a.wav")
    assert 1000 <= sound.rate <= 200_000
    assert sound.rate == rate or not 1000 <= rate <= 200_000
    assert sound.seconds == len(sound.samples) / sound.rate == pytest.approx(0.5, abs=0.001)
    inner = len(sound.samples) * 9 // 10
    assert np.allclose(sound.samples[:inner] / 32767, wave(inner, sound.rate), atol=0.01)
