import PIL.Image
import pytest

from engine import Animated, BadFile, Sheet, Sprite, Text
from engine.tools.view.viewer import exhibit_of, view_map, viewer_of
from tests.sheet_files import write_pack


@pytest.fixture
def art(tmp_path):
    write_pack(tmp_path)
    return tmp_path / "art"


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("hero.aseprite", "Clips walk Frames 0 1 Slices hit"),
        ("atlas.xml", "Clips walk Frames walk0 walk1 walk2"),
        ("atlas.json", "Clips walk Frames walk0 walk1 walk2"),
        ("fire.gif", "Clips default Frames 0 1 2"),
        ("fire.png", "Clips default Frames 0 1 2"),
        ("bat.webp", "Clips default Frames 0 1 2"),
        ("run", "Clips default Frames 9 10 11"),
    ],
)
def test_the_viewer_plays_the_clips_and_labels_the_frames(art, name, labels):
    sim = viewer_of(exhibit_of(art / name)).simulate()
    shown = [text.text for _, text in sim.world.query(Text) if not text.screen]
    assert sorted(shown) == sorted(labels.split())
    sim.step(8)
    assert sim.world.single(Animated, Sprite)[2].image == Sheet.load(art / name).frames[1]


@pytest.mark.gl
@pytest.mark.parametrize("name", ["atlas.xml", "atlas.png"])
def test_a_screenshot_has_every_frames_colours(art, name):
    view_map(art / name, art / "shot.png")
    colours = {colour for _, colour in PIL.Image.open(art / "shot.png").convert("RGB").getcolors()}
    assert {(255, 0, 0), (0, 255, 0), (0, 0, 255)} <= colours


def test_a_file_that_cannot_be_shown_is_named(art):
    (art / "hero.psd").write_bytes(b"8BPS\0\x01")
    with pytest.raises(BadFile, match="this is a Photoshop document"):
        view_map(art / "hero.psd", None)
