import weakref
from pathlib import Path

import numpy as np
import pytest

from engine import Font, Game, Image, Mask, Position, Sound, Text
from engine.assets import caches, paths
from engine.assets.caches import RecentlyUsed, bytes_held
from engine.features.collision.poses import MaskPose, posed
from engine.render.painter import Painter

TTF = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
needs_ttf = pytest.mark.skipif(not TTF.exists(), reason="needs fonts-dejavu-core")
BUDGET = 200_000


def kept_of(values):
    """The bytes that something other than the caller holds, of the values that it makes in turn."""
    references = [weakref.ref(value) for value in values]
    return bytes_held(*(reference() for reference in references))


@pytest.mark.parametrize(
    "make",
    [
        lambda n: Image.solid(100 + n, 100),
        lambda n: Image.circle(40 + n / 2),
        lambda n: Mask.solid(300 + n, 300),
        lambda n: Mask.circle(100 + n),
        lambda n: posed(Mask.solid(150, 150), MaskPose()._replace(scale=(1.1 + n / 100, 1)))[0],
    ],
)
def test_ever_new_shapes_are_kept_only_up_to_a_size(make, monkeypatch):
    monkeypatch.setattr(caches, "MADE_BYTES", BUDGET)
    assert 0 < kept_of(map(make, range(60))) <= BUDGET


def test_a_shape_in_use_stays_the_same_object(monkeypatch):
    monkeypatch.setattr(caches, "MADE_BYTES", BUDGET)
    held = Image.solid(77, 77)
    kept_of(Image.solid(200 + n, 100) for n in range(10))
    assert Image.solid(77, 77) is held


def test_loaded_files_make_room_by_age_unless_they_are_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "_loaded", RecentlyUsed(BUDGET))
    files = [tmp_path / f"{n}.png" for n in range(20)]
    for file in files:
        Image.solid(100, 100).to_pillow().save(file)
    held, often = Image.load(files[0]), weakref.ref(Image.load(files[1]))
    assert kept_of(Image.load(files[1]) and Image.load(file) for file in files[2:]) <= BUDGET
    assert often() is not None
    assert Image.load(files[0]) is held
    assert Image.load(files[2]).size == (100, 100)


def test_what_a_value_holds_is_counted_once_and_unmade_samples_count():
    image = Image.solid(500, 500)
    assert bytes_held({"a": [image, image], "b": np.zeros(10**6, "u1")}) // 10**5 == 20
    sound = Sound.synth(seconds=1)
    assert bytes_held(sound) >= sound.samples.nbytes


@needs_ttf
def test_a_font_keeps_glyphs_only_up_to_a_size(monkeypatch):
    monkeypatch.setattr("engine.assets.fonts.font._MOST_GLYPH_BYTES", BUDGET)
    font = Font.load(TTF, 99)
    assert kept_of(font.glyph(chr(code)).image for code in range(0x100, 0x180)) <= 1.2 * BUDGET


@needs_ttf
def test_text_in_ever_new_sizes_does_not_fill_the_atlas_and_still_text_stays(monkeypatch):
    monkeypatch.setattr("engine.render.glyphs._MOST_BYTES", BUDGET)
    monkeypatch.setattr(paths, "_loaded", RecentlyUsed(0))
    growing, painter = Text("WM"), Painter()
    still = Game("Still", lambda world: world.spawn(Position(0, 0), Text("Hi."))).simulate()
    sim = Game("Growing", lambda world: world.spawn(Position(0, 0), growing)).simulate()

    def still_boxes():
        [batch] = still.frame(painter, 1).panes[-1].batches
        return batch.looks.rows["box"][batch.look].tolist()

    before = still_boxes()
    for size in range(100, 140):
        growing.font = Font.load(TTF, size)
        sim.frame(painter, 1)
        assert still_boxes() == before
    assert painter.atlas.used < 8 * 2 * 140**2
