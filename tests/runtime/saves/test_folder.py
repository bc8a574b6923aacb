"""The desktop's folder: its name, its thread, and what Windows does to it."""

import os
import tempfile
import threading
from pathlib import Path

import pytest
from pathvalidate import validate_filename

from engine import BadFile, Game, Saved, SaveFailed
from engine.core.zstd import zstd
from engine.runtime.codec import files
from engine.runtime.saves import folder
from engine.runtime.saves.contents import stored_file
from engine.runtime.saves.folder import Folder
from engine.runtime.saves.folder import data_folder as folder_of
from tests.runtime.saves.shop import Best, game, opened, settle, shop, till
from tests.time_travel import FIXTURES, museum, python

TITLES = [
    "C++ Quest", "C# Quest", "C Quest", "C-Quest", "🐍", "🚀", "Game", "किला", "कील", "काल",
    "Con", "x" * 60 + "1", "x" * 60 + "2", "", "..", "𠮷" * 99,
]  # fmt: skip


def test_each_title_has_a_folder_of_its_own_that_windows_allows(data_folder):
    games = [Game(title, shop) for title in TITLES]
    for ore, run in enumerate([opened(game=titled) for titled in games]):
        till(run).coins = ore
        run.sim.stage.end()
    for ore, titled in enumerate(games):
        validate_filename(folder_of(titled).name, platform="windows", max_len=255)
        assert opened(game=titled).sim.world.stored(Best) == Best(ore)
    assert len(list(data_folder.iterdir())) == len(TITLES)
    assert folder_of(Game("C Quest", shop)) == data_folder / "c-quest"
    assert folder_of(Game("New", shop, name="C# Quest")) == folder_of(Game("C# Quest", shop))


def test_what_the_first_release_kept_under_the_plain_name_is_found_once(data_folder, capsys):
    titled = Game("Museum!", museum().hall, (96, 64), actions=museum().game.actions)
    former = data_folder / "museum"
    former.mkdir()
    (former / "save.save").write_bytes((FIXTURES / "format_1.save").read_bytes())
    (former / "another.save").write_bytes(b"another game's")
    run = opened(game=titled)
    assert [slot.name for slot in run.sim.world.slots()] == ["save"]
    assert opened(game=titled).sim.world.has_save()
    run.sim.world.delete_save()
    settle(run)
    assert not opened(game=titled).sim.world.slots()
    assert len(list(former.iterdir())) == 2
    assert not capsys.readouterr().err


def test_slots_named_as_windows_devices_get_files_that_it_allows(data_folder):
    run, slots = opened(), ["aux", "com1", "con", "nul"]
    for slot in slots:
        run.sim.world.save(slot)
    settle(run)
    for file in (data_folder / "shop").iterdir():
        validate_filename(file.name, platform="windows")
    assert sorted(slot.name for slot in opened().sim.world.slots()) == slots


@pytest.mark.skipif(os.name == "nt", reason="Windows never had such a file")
def test_such_a_slot_from_the_first_release_is_still_used(data_folder):
    run = opened()
    run.sim.world.save("con")
    settle(run)
    (data_folder / "shop" / "%con.save").rename(data_folder / "shop" / "con.save")
    run = opened()
    assert run.sim.world.has_save("con")
    run.sim.world.delete_save("con")
    settle(run)
    assert not opened().sim.world.has_save("con")


@pytest.mark.parametrize(("refusals", "heard"), [(3, Saved), (99, SaveFailed)])
def test_a_file_that_a_scanner_holds_is_tried_a_few_times(refusals, heard, monkeypatch):
    run, tries, replace = opened(), [], os.replace
    run.sim.world.store(Best(1), slot="one")
    settle(run)

    def held(draft, target):
        tries.append(target)
        if len(tries) <= refusals:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(files, "_PAUSES", [0] * len(files._PAUSES))
    run.sim.world.store(Best(2), slot="one")
    settle(run)
    assert type(till(run).heard[-1]) is heard
    assert len(tries) < 10
    assert opened().sim.world.stored(Best, "one") == Best(2 if heard is Saved else 1)


def test_a_folder_that_windows_refuses_is_an_error_at_the_first_try(tmp_path, monkeypatch):
    def refuse(path, *arguments, **options):
        tries.append(path)
        raise PermissionError(13, "Access is denied")

    tries = []
    monkeypatch.setattr(Path, "open", refuse)
    monkeypatch.setattr(tempfile, "_get_candidate_names", lambda: pytest.fail("It would hang."))
    with pytest.raises(BadFile, match="access is denied"):
        files.check_writable(tmp_path / "run.replay")
    assert len(tries) == 1


def test_a_file_in_the_folders_place_is_a_failure_and_is_left(data_folder):
    (data_folder / "shop").write_text("mine")
    run = opened()
    run.sim.tap("down")
    settle(run)
    assert till(run).heard == [SaveFailed("save", "a file is in the way of the game's folder")]
    assert (data_folder / "shop").read_text() == "mine"


def test_a_copy_that_never_lets_go_of_the_lock_is_a_failure(monkeypatch):
    monkeypatch.setattr(folder, "LOCK_SECONDS", 0)
    run = opened()
    with Folder(folder_of(game)).locked():
        run.sim.tap("down")
        settle(run)
    assert till(run).heard == [SaveFailed("save", "another copy of the game is using the folder")]


def test_ticks_go_on_while_the_disk_stalls_and_writes_keep_their_order(monkeypatch):
    run, gate, compressor, on_frame = opened(), threading.Event(), zstd.compress, []

    def spy(contents, options):
        if options[zstd.CompressionParameter.compression_level] > 1:
            on_frame.append(threading.current_thread() is threading.main_thread())
        return compressor(contents, options=options)

    monkeypatch.setattr(os, "fsync", lambda descriptor: gate.wait(30))
    monkeypatch.setattr(zstd, "compress", spy)
    try:
        for count in range(1, 6):
            run.sim.world.store(Best(bytes(count * 10**5)))
            run.step()
        assert not till(run).heard
    finally:
        gate.set()
    settle(run)
    assert (till(run).heard, on_frame) == ([Saved("")], [False] * 5)
    [file] = folder_of(game).glob("*.stored")
    assert file.read_bytes() == files.compact(stored_file(game, Best(bytes(5 * 10**5))))
    assert file.stat().st_size < 2000


@pytest.mark.parametrize("ending", ["run.sim.stage.end(); os._exit(0)", "1 / 0"])
def test_writes_are_finished_before_the_process_ends(ending):
    python(
        "-c",
        "import os, time; from tests.runtime.saves.shop import *\n"
        "os.fsync = lambda descriptor: time.sleep(0.1)\n"
        f"run = opened(); till(run).coins = 7; run.sim.tap('down'); run.step(); {ending}",
    )
    world = opened().sim.world
    assert (world.has_save(), world.stored(Best).ore) == (True, 7 * ("end" in ending))
