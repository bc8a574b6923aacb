import pytest

from tests.assets.maps.test_damaged_levels import tiled_files
from tests.ldtk_files import write_full_project
from tests.web.test_same_game import assert_same_game

pytestmark = [pytest.mark.slow, pytest.mark.gl]

GAME = """
from engine import Game, Levels, TileMap, main, spawn_map

def rooms(world):
    for row, name in enumerate(["ldtk/game.ldtk", "tiled/a.world"]):
        for column, level in enumerate(Levels.load(name).values()):
            spawn_map(world, level, at=(24 * column + 4, 24 * row + 4))

def status(world):
    orc = Levels.load("tiled/a.world")["m1_2"].object(1)
    return {"maps": world.count(TileMap), "gold": orc.properties["loot"]["gold"]}

game = Game("Rooms", rooms, (96, 64), status=status)
if __name__ == "__main__":
    main(game)
"""


def write_game(project):
    write_full_project(project / "ldtk")
    tiled_files(project / "tiled")
    (project / "rooms.py").write_text(GAME)


def test_projects_and_worlds_play_as_on_the_desktop(visit, web_build, tmp_path):
    write_game(project := tmp_path / "rooms")
    folder = web_build("rooms.py", project)
    assert_same_game(visit, folder, "rooms.py", tmp_path, ticks=10, bot=False, cwd=project)
