import pytest
from PIL import Image

from engine import Game, NoDisplay, Simulation
from engine.testing.screenshots import Screenshots


def picture(*red_pixels, size=(8, 4), blue=100):
    image = Image.new("RGB", size, (0, 0, blue))
    for pixel in red_pixels:
        image.putpixel(pixel, (255, 0, 0))
    return image


@pytest.fixture
def compare(tmp_path):
    def run(shown, update=False, **options):
        Screenshots(tmp_path, "title", update=update)(shown, **options)

    return run


def test_a_missing_reference_fails_until_it_is_written(compare, tmp_path):
    with pytest.raises(AssertionError, match=r"no reference.*--hesper-update"):
        compare(picture())
    assert not list(tmp_path.iterdir())
    compare(picture(), update=True)
    compare(picture())


def test_a_difference_is_drawn_and_cleared_away_once_it_is_gone(compare, tmp_path):
    compare(picture(), update=True)
    with pytest.raises(AssertionError, match=r"2 pixels differ, the first at \(5, 1\).*title.diff"):
        compare(picture((5, 1), (2, 3)))
    with Image.open(tmp_path / "title.diff.png") as report:
        panels = [report.getpixel((5 + 12 * panel, 1))[:3] for panel in range(3)]
    assert panels == [(0, 0, 100), (255, 0, 0), (255, 0, 255)]
    compare(picture())
    assert [file.name for file in tmp_path.iterdir()] == ["title.png"]


def test_small_differences_can_be_allowed_and_leave_the_reference_alone(compare, tmp_path):
    compare(picture(), update=True)
    reference = (tmp_path / "title.png").read_bytes()
    compare(picture(blue=102), update=True)
    compare(picture((0, 0)), pixels=1)
    assert (tmp_path / "title.png").read_bytes() == reference
    with pytest.raises(AssertionError, match="32 pixels"):
        compare(picture(blue=103))


def test_another_size_fails(compare):
    compare(picture(), update=True)
    with pytest.raises(AssertionError, match=r"size is \(3, 9\), not \(8, 4\)"):
        compare(picture(size=(3, 9)))


def test_each_picture_of_a_test_has_its_own_file(tmp_path):
    check = Screenshots(tmp_path, "walk", update=True)
    for name in None, None, "end":
        check(picture(), name)
    assert {file.name for file in tmp_path.iterdir()} == {"walk.png", "walk.2.png", "end.png"}


@pytest.mark.parametrize(("required", "outcome"), [("", pytest.skip), ("1", pytest.fail)])
def test_without_opengl_it_skips_unless_graphics_are_required(
    compare, monkeypatch, required, outcome
):
    def refuse(sim):
        raise NoDisplay("No driver.")

    monkeypatch.setattr(Simulation, "screenshot", refuse)
    monkeypatch.setenv("HESPER_REQUIRE_GRAPHICS", required)
    with pytest.raises(outcome.Exception, match="needs OpenGL: No driver"):
        compare(Game("Dark", lambda world: None).simulate())


@pytest.mark.gl
def test_a_simulation_is_drawn(compare):
    compare(picture(), update=True)
    compare(Game("Blue", lambda world: None, (8, 4), background=(0, 0, 100)).simulate())
    with pytest.raises(AssertionError, match="32 pixels"):
        compare(Game("Black", lambda world: None, (8, 4)).simulate())
