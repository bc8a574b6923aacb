import numpy as np

from engine import Image, Sound
from engine.assets import sources


class Invented:
    def pixels(self, file):
        return np.full((2, 3, 4), 255, np.uint8)

    def sound_header(self, data, name):
        return 8000, 4000

    def signal(self, data, name):
        return np.ones((4000, 1), np.float32)


def test_a_platform_decodes_files_in_its_own_way(tmp_path):
    for name in ("hero.png", "jump.ogg"):
        (tmp_path / name).write_bytes(b"decoded when the game was built")
    usual = sources.current()
    sources.choose(Invented())
    try:
        image, sound = Image.load(tmp_path / "hero.png"), Sound.load(tmp_path / "jump.ogg")
    finally:
        sources.choose(usual)
    assert image == Image.solid(3, 2, "white")
    assert (sound.seconds, sound.samples.min()) == (0.5, 32767)
