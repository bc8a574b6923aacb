from unicodedata import normalize

import pytest

from engine.assets.paths import beside, find_asset, load_once, loaded_files
from engine.core.errors import BadFile, BadType


def write(file, text=""):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file.resolve()


def found_by(module_file, path, package=""):
    """What `find_asset` gives a module whose source, as in a frozen game, isn't on disk."""
    names = {"__name__": "game", "__file__": str(module_file), "__package__": package}
    return eval("find(path)", names | {"find": find_asset, "path": path})


def test_the_callers_folder_comes_before_its_parent_package_and_the_working_folder(
    tmp_path, monkeypatch
):
    files = [write(tmp_path / folder / "a.png") for folder in ("game/levels", "game", "here")]
    monkeypatch.chdir(tmp_path / "here")
    for file in files:
        assert found_by(tmp_path / "game/levels/one.py", "a.png", "game.levels") == file
        file.unlink()


def test_a_file_run_by_its_path_sees_its_parent_package(tmp_path):
    write(tmp_path / "game/__init__.py")
    file = write(tmp_path / "game/a.png")
    assert found_by(tmp_path / "game/levels/one.py", "a.png") == file


def test_a_folder_above_the_package_is_not_searched_and_the_error_says_what_was(tmp_path):
    write(tmp_path / "stray.png")
    with pytest.raises(BadFile, match=r"stray\.png") as error:
        found_by(tmp_path / "game/one.py", "stray.png", "game")
    assert str(tmp_path / "game") in str(error.value)


@pytest.mark.parametrize(
    "name", ["My Art\\Héro.PNG", "my art/héro.png", normalize("NFD", "./MY ART/../My Art/HÉRO.png")]
)
def test_names_match_as_they_do_on_windows_and_macos(tmp_path, name):
    file = write(tmp_path / "My Art/Héro.PNG")
    assert found_by(tmp_path / "game.py", name).samefile(file)
    assert beside(tmp_path / "map.tmx", name).samefile(file)


@pytest.mark.parametrize("reference", ["C:\\Users\\artist\\a.png", "/nowhere/artist/a.png"])
def test_a_path_from_another_disk_is_found_beside_the_file(tmp_path, reference):
    file = write(tmp_path / "a.png")
    assert beside(tmp_path / "map.tmx", reference) == file


@pytest.mark.parametrize("reference", ["gone.png", "", "a\0b", "x" * 5000])
def test_a_missing_reference_names_the_file_that_made_it(tmp_path, reference):
    with pytest.raises(BadFile, match=r"map\.tmx: can't find"):
        beside(tmp_path / "map.tmx", reference)


def test_none_is_not_a_path():
    with pytest.raises(BadType, match="not a path"):
        find_asset(None)


def test_a_file_loads_once_for_each_argument_until_it_changes(tmp_path):
    load = load_once(lambda file, extra: [file.read_text(), extra])
    file = write(tmp_path / "a.txt", "one")
    assert load(file, 1) is load(str(tmp_path / "." / "a.txt"), 1)
    assert load(file, 2) == ["one", 2]
    write(file, "three")
    assert load(file, 1) == ["three", 1]
    assert file in loaded_files()


def test_a_file_loads_again_when_one_that_it_refers_to_changes(tmp_path):
    inner = load_once(lambda file: beside(file, file.read_text()).read_text())
    outer = load_once(lambda file: inner(beside(file, file.read_text())))
    a, b, c = (write(tmp_path / name, text) for name, text in zip("abc", "bc1", strict=True))
    assert inner(b) == outer(a) == "1"
    write(c, "22")
    assert outer(a) == "22"
