import pytest

from tests.sheet_files import write_pack
from tests.web.test_same_game import assert_same_game

pytestmark = [pytest.mark.slow, pytest.mark.gl]


def test_sheets_of_every_kind_play_as_on_the_desktop(visit, web_build, tmp_path):
    write_pack(project := tmp_path / "pack")
    folder = web_build("every_sheet.py", project)
    assert_same_game(visit, folder, "every_sheet.py", tmp_path, ticks=10, bot=False, cwd=project)
