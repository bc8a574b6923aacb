"""Saves, stored values and replays: old ones, broken ones, and writes that are cut off."""

import os
import signal
import time
import zlib
from itertools import count
from random import Random

import msgspec
import pytest

from engine import (
    BadFile,
    Emitter,
    Game,
    Mask,
    Migration,
    Settings,
    Simulation,
    Swarm,
    Text,
    TileMap,
)
from engine.core.zstd import zstd
from engine.runtime.codec import files
from engine.runtime.codec.document import reading
from engine.runtime.codec.files import Envelope, check_writable, seal, unseal, write_atomically
from engine.runtime.replay.playback import Playback, Replay
from engine.runtime.saves.contents import open_save, open_stored, stored_file
from engine.runtime.saves.disk import Disk
from tests.time_travel import FIXTURES, museum, python, recorded

SAVE, REPLAY = ((FIXTURES / f"format_2.{kind}").read_bytes() for kind in ("save", "replay"))
OLD_SAVE = (FIXTURES / "format_1.save").read_bytes()
HEADER = 10


def write_save(disk, data):
    disk.write((None, "save"), data)
    disk.flush()


def with_envelope(data, kind, **changes):
    return seal(unseal(data, kind)._replace(**changes))


SPOILT = {
    "empty": (lambda data, kind: b"", "it is cut short"),
    "truncated": (lambda data, kind: data[: len(data) // 2], "it is cut short"),
    "garbled": (lambda data, kind: data[:40] + bytes(9) + data[49:], "damaged|cut short"),
    "extended": (lambda data, kind: data + b"\r\n", "it is damaged"),
    "text": (lambda data, kind: b"high score: 12\n", "it is not a"),
    "oversized": (lambda data, kind: data + bytes(2**20), "larger than the limit"),
    "bomb": (lambda data, kind: data[:HEADER] + zstd.compress(bytes(2**23)), "unpacks to more"),
    "newer format": (lambda data, kind: data[:8] + b"\3\0" + data[HEADER:], "upgrade Hesper"),
    "newer game": (lambda data, kind: with_envelope(data, kind, version=1), "update the game"),
    "other game": (lambda data, kind: with_envelope(data, kind, game="zoo"), "the game 'zoo'"),
    "other kind": (lambda data, kind: seal(Envelope("poem", "museum", 0, [])), "'poem' file"),
}


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(files, "LIMIT", 2**20)


@pytest.mark.parametrize("fault", SPOILT)
def test_a_bad_save_gets_one_line_and_is_never_overwritten(fault, data_folder, capsys, small_limit):
    (spoil, message), game = SPOILT[fault], museum().game
    path, data = data_folder / "museum" / "save.save", spoil(SAVE, "save")
    write_atomically(path, data)
    disk = Disk(game)
    [line] = capsys.readouterr().err.splitlines()
    assert str(path) in line
    assert any(part in line for part in message.split("|"))
    assert not disk.saves
    assert path.read_bytes() == data
    write_save(disk, SAVE)
    assert path.with_name("save.save.unreadable-1").read_bytes() == data


@pytest.mark.parametrize("fault", SPOILT)
def test_a_bad_replay_gets_one_line_and_is_left_untouched(fault, tmp_path, small_limit):
    spoil, message = SPOILT[fault]
    path, data = tmp_path / "bad.replay", spoil(REPLAY, "replay")
    path.write_bytes(data)
    with pytest.raises(BadFile, match=f"bad.replay can't be opened: .*({message})") as caught:
        Playback(museum().game, Replay.load(path))
    assert "\n" not in str(caught.value)
    assert path.read_bytes() == data


def test_a_folder_or_a_missing_file_is_no_replay(tmp_path):
    with pytest.raises(BadFile, match="it is a folder"):
        Replay.load(tmp_path)
    with pytest.raises(BadFile, match="no such file"):
        Replay.load(tmp_path / "gone.replay")


def test_a_folder_is_not_written_over(tmp_path):
    for call in (check_writable, lambda path: write_atomically(path, b"")):
        with pytest.raises(BadFile, match="it is a folder"):
            call(tmp_path)


def test_settings_of_the_wrong_types_are_refused():
    game = museum().game
    assert open_stored(game, stored_file(game, Settings(0, bindings={"up": ("i",)}))).volume == 0
    with pytest.raises(BadFile, match="bindings"), reading("It"):
        open_stored(game, stored_file(game, Settings(bindings=5)))


def garbled(data, random):
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 8))):
        at = random.randrange(len(data))
        data[at : at + random.choice((0, 1, 1, 1, 5))] = random.randbytes(random.choice((1, 1, 3)))
    return bytes(data)


ODD = (None, True, -1, 0, 1, 7, 19, 2**40, 2**63 - 1, 1e308, "", "os:system", b"", b"\xff" * 9, [])


def mutated(tree, random):
    """The tree with one node changed, which may lie within packed bytes."""
    if isinstance(tree, bytes) and tree.startswith(files.MAGIC):
        return resealed(tree, random)
    if isinstance(tree, bytes) and tree and random.random() < 0.97:
        try:
            return msgspec.msgpack.encode(mutated(msgspec.msgpack.decode(tree), random))
        except (ValueError, TypeError):
            return garbled(tree, random)
    if isinstance(tree, list | dict) and tree and random.random() < 0.93:
        key = random.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
        if random.random() < 0.04:
            del tree[key]
        else:
            tree[key] = mutated(tree[key], random)
        return tree
    return random.choice((*ODD, [random.randrange(20), *random.sample(ODD, 3)]))


def resealed(data, random):
    codec = zlib if data[8] == 1 else zstd
    contents = codec.decompress(data[HEADER:])
    if random.random() < 0.3:
        return data[:HEADER] + codec.compress(garbled(contents, random), 1)
    *about, body = msgspec.msgpack.decode(contents)
    return data[:HEADER] + codec.compress(
        msgspec.msgpack.encode([*about, mutated(body, random)]), 1
    )


def fuzz(data, read, rounds):
    refused = 0
    for seed in range(rounds):
        random = Random(seed)
        try:
            read((garbled if seed % 10 == 0 else resealed)(data, random))
        except BadFile as error:
            assert "\n" not in str(error), f"seed {seed}"
            refused += 1
    return refused


def test_a_line_break_in_a_name_stays_out_of_the_message():
    game = museum().game
    envelope = unseal(stored_file(game, Settings()), "stored value")
    envelope.body[0][0][1] = "engine:Set\ntings"
    with pytest.raises(BadFile, match="Set tings"), reading("The file"):
        open_stored(game, seal(envelope))


@pytest.mark.slow
def test_the_save_reader_survives_a_fuzz():
    def read(data):
        with reading("The save"):
            open_save(museum().game, data)

    assert 500 < fuzz(SAVE, read, 1500) < 1500


@pytest.mark.slow
def test_the_replay_reader_survives_a_fuzz(tmp_path):
    def read(data):
        (tmp_path / "fuzzed.replay").write_bytes(data)
        playback = Playback(museum().game, Replay.load(tmp_path / "fuzzed.replay"))
        for position in range(0, len(playback.replay), 50):
            playback.replay.tape[position]

    assert 200 < fuzz(REPLAY, read, 600) < 600


@pytest.mark.parametrize("save", [OLD_SAVE, SAVE], ids=["format 1", "format 2"])
def test_a_save_of_each_format_opens_and_plays_on(save):
    module = museum()
    sim = Simulation(module.game, saves={"save": save})
    sim.tap("load")
    sim.step()
    world = sim.world
    _, visitor = world.single(module.Visitor)
    assert (world.tick, world.resource(module.Tally).chimes) == (101, 3)
    assert (visitor.mood, list(visitor.said)) == (module.Mood.GLAD, ["héllo"])
    assert world.single(TileMap)[1].get((7, 6)) == 2
    assert max(mask.count() for _, mask in world.query(Mask)) == 24 * 24 - 48
    assert world.single(Text)[1].text == "Café 1"
    assert world.query(Emitter)
    assert len(world.query(Swarm)[0][1]) == 3
    sim.step(60)
    assert sim.status() == {"score": 5}


def test_an_older_versions_replay_opens_its_saves_through_migrations(tmp_path):
    newer = Game("Museum", museum().hall, (96, 64), actions=museum().game.actions)
    newer.migrations = (Migration(),)
    recorded(museum().game, 10).save(tmp_path / "run.replay")
    playback = Playback(newer, Replay.load(tmp_path / "run.replay"))
    playback.play_to(10)
    assert playback.sim.ticks == 10


def kill_while_saving():
    """Run in an interpreter of its own, because forking one with threads isn't safe."""
    game, random, versions = museum().game, Random(1), []
    for ticks in (1, 200):
        sim = recorded(game, ticks).sim
        sim.world.save()
        sim.step()
        versions.append(files.compact(sim.stage.host.saves["save"]))
    disk = Disk(game)
    write_save(disk, versions[0])
    seen, interrupted = set(), 0
    for _ in range(200):
        started, tell = os.pipe()
        if not (child := os.fork()):
            for written in count():
                disk.write((None, "save"), random.choice(versions))
                disk.confirm(0)
                disk.flush()
                if not written:
                    os.write(tell, b".")
        os.read(started, 1)
        time.sleep(random.random() * 0.008)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(started)
        os.close(tell)
        disk = Disk(game)
        seen.add(versions.index(disk.saves["save"]))
        drafts = len({path.name for path in disk.storage.path.iterdir()} - {".lock", "save.save"})
        assert drafts <= 1
        interrupted += drafts
    write_save(disk, versions[0])
    assert {path.name for path in disk.storage.path.iterdir()} - {".lock"} == {"save.save"}
    assert seen == {0, 1}
    assert interrupted


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.slow
def test_killed_at_200_moments_while_saving_the_old_or_the_new_save_opens_whole():
    done = python("-c", "from tests.runtime.saves.test_bad_files import *; kill_while_saving()")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_write_outlives_another_process_clearing_its_draft(tmp_path, monkeypatch):
    def clear_once(descriptor):
        monkeypatch.undo()
        write_atomically(tmp_path / "scores", b"theirs")

    monkeypatch.setattr(os, "fsync", clear_once)
    write_atomically(tmp_path / "scores", b"ours")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"ours"]
