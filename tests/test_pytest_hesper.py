import subprocess
import sys


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_a_game_gets_the_fixtures_the_flag_and_drawn_masks(tmp_path):
    (tmp_path / "test_mine.py").write_text("""
import pytest
from PIL import Image
from engine import Mask, Position

@pytest.mark.parametrize("name", ["a/b", "a:b"])
def test_fresh(world, assert_screenshot, name):
    assert not world.query(Position)
    world.spawn(Position(0, 0))
    assert_screenshot(Image.new("RGB", (2, 2)))

def test_masks():
    assert Mask.from_rows(["##"]) == Mask.from_rows(["#."])
""")
    output = run_pytest(tmp_path, "--hesper-update")
    assert "1 failed, 2 passed" in output
    assert "##     #.     #L" in output
    assert len(list(tmp_path.glob("screenshots/test_mine/*.png"))) == 2


def test_a_project_with_its_own_engine_and_world_is_left_alone(tmp_path):
    (tmp_path / "engine.py").write_text("CYLINDERS = 4")
    (tmp_path / "test_car.py").write_text("""
import sys
import pytest
import engine

@pytest.fixture
def world():
    return "road"

def test_car(world):
    assert (world, engine.CYLINDERS) == ("road", 4)
    assert "pytest_hesper" in sys.modules and "esper" not in sys.modules
    with pytest.raises(AssertionError, match="1 == 2"):
        assert 1 == 2
""")
    assert "1 passed" in run_pytest(tmp_path)


def test_a_slip_in_a_test_shows_its_cure(tmp_path):
    (tmp_path / "test_mine.py").write_text("""
from engine import Sprite

def test_slip():
    Sprite(None, opacity=1)
""")
    assert "Did you mean 'alpha'?" in run_pytest(tmp_path)
