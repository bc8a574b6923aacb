from dataclasses import replace

import pytest

from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue

FRAMES = [Image.solid(1, 1, "red"), Image.solid(1, 1, "blue")]


def test_one_duration_serves_every_frame():
    clip = Clip(FRAMES, 1)
    assert clip == Clip(tuple(FRAMES), [1.0, 1.0])
    assert replace(clip, mode="once").durations == (1.0, 1.0)


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf"), [0.1, 0], "1", None])
def test_durations_must_be_positive_seconds(seconds):
    with pytest.raises(BadValue, match="above 0"):
        Clip(FRAMES, seconds)


def test_mistakes_are_explained():
    with pytest.raises(BadValue, match="no frames"):
        Clip([], 1)
    with pytest.raises(BadValue, match="2 frames but 3 durations"):
        Clip(FRAMES, [1, 1, 1])
    with pytest.raises(BadValue, match="2 frames but 1 masks"):
        Clip(FRAMES, 1, masks=[Mask.solid(1, 1)])
    with pytest.raises(BadValue, match="Did you mean 'pingpong'"):
        Clip(FRAMES, 1, "ping-pong")
    with pytest.raises(BadType, match="list of Image"):
        Clip(FRAMES[0], 1)
