from io import BytesIO

import numpy as np
import PIL.Image
import pytest
import soundfile

from engine import BadFile, Sound
from engine.assets import sources
from engine.assets.audio.sound import LONG_SECONDS
from engine.assets.decoders.decoded import DecodedSource
from engine.tools.bundle.web.decoding import RecordingSource, recording

PIXELS = np.random.default_rng(1).integers(0, 256, (5, 7, 3), np.uint8)


@pytest.fixture
def in_page(tmp_path, monkeypatch):
    """Decodes files as a build does, and from then on reads only what a page would have."""

    def switch(*files, all_samples=False, recorder=None):
        for name, entry in (recorder or RecordingSource()).entries(files, all_samples).items():
            (tmp_path / name).write_bytes(entry)
        monkeypatch.setattr(sources, "_chosen", [DecodedSource(tmp_path)])
        return sources.current()

    return switch


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "WEBP"])
def test_a_picture_has_the_same_pixels_whatever_its_name(tmp_path, in_page, kind):
    file = tmp_path / "picture.dat"
    PIL.Image.fromarray(PIXELS).save(file, kind)
    expected = sources.current().pixels(file)
    assert np.array_equal(in_page(file).pixels(file), expected)


def test_a_picture_inside_another_file_is_recorded(in_page):
    stream = BytesIO()
    PIL.Image.fromarray(PIXELS).save(stream, "PNG")
    with recording() as recorder:
        expected = sources.current().pixels(BytesIO(stream.getvalue()))
    assert np.array_equal(in_page(recorder=recorder).pixels(BytesIO(stream.getvalue())), expected)


@pytest.mark.parametrize("name", ["a.wav", "a.ogg", "a.mp3", "a.flac", "a.aiff"])
def test_a_sound_has_the_same_samples(tmp_path, in_page, name):
    soundfile.write(tmp_path / name, np.random.default_rng(1).uniform(-1, 1, (4000, 2)), 22050)
    data = (tmp_path / name).read_bytes()
    expected = Sound.from_bytes(data)
    in_page(tmp_path / name)
    sound = Sound.from_bytes(data)
    assert (sound, sound.seconds) == (expected, expected.seconds)
    assert np.array_equal(sound.samples, expected.samples)


@pytest.mark.parametrize("all_samples", [False, True])
def test_music_is_left_to_the_browser_unless_its_samples_are_needed(tmp_path, in_page, all_samples):
    file, seconds = tmp_path / "theme.ogg", LONG_SECONDS + 1
    soundfile.write(file, np.zeros(8000 * seconds), 8000)
    in_page(file, all_samples=all_samples)
    music = Sound.load(file)
    assert (music.seconds, music.is_long_file) == (seconds, True)
    if all_samples:
        assert len(music.samples) == 8000 * seconds
    else:
        with pytest.raises(BadFile, match="only plays it"):
            len(music.samples)


def test_a_file_that_was_not_decoded_is_a_bad_file(tmp_path, in_page):
    (file := tmp_path / "broken.png").write_bytes(b"RIFF, but neither")
    with pytest.raises(BadFile, match=r"broken\.png is not an image"):
        in_page(file).pixels(file)
