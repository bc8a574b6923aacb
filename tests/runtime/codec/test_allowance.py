"""Small files that unpack to huge trees."""

import struct
import tracemalloc
import zlib

import msgspec
import numpy as np
import pytest

from engine import BadFile
from engine.runtime.codec.allowance import Allowance
from engine.runtime.codec.document import reading
from engine.runtime.codec.files import MAGIC, compact
from engine.runtime.replay.playback import Replay
from engine.runtime.saves.contents import open_save, open_stored, stored_file
from tests.runtime.saves.shop import Best, game


def many(item, count, claimed=0):
    return b"\xdd" + struct.pack(">I", count + claimed) + item * count


def file(kind, body):
    contents = msgspec.msgpack.encode([kind, "shop", 0, body])
    return MAGIC + b"\1\0" + zlib.compress(contents, 6)


def bomb(kind, place, size):
    tree = many(b"\x90", size, claimed=place == "cut short")
    if place == "body":
        return file(kind, msgspec.Raw(tree))
    if place == "names":
        return file(kind, [[["type", "engine:Sprite", []]] * 10**4, b""])
    if kind != "replay":
        return file(kind, [[], tree])
    if place == "inner files":
        return file(kind, {"stored": [bomb("stored value", "packed", 10**5)] * (size // 10**4)})
    return file(kind, {"snapshot": [[], tree]})


def read(kind, data, folder):
    if kind == "replay":
        (folder / "huge.replay").write_bytes(data)
        return Replay.load(folder / "huge.replay")
    with reading("It"):
        return (open_save if kind == "save" else open_stored)(game, data)


@pytest.mark.parametrize(
    ("kind", "place"),
    [("save", "body"), ("stored value", "packed"), ("save", "cut short"), ("replay", "packed"),
     ("replay", "inner files"), ("save", "names")],
)  # fmt: skip
def test_a_huge_tree_is_refused_before_it_is_built(kind, place, tmp_path):
    data = bomb(kind, place, 10**7)
    tracemalloc.start()
    try:
        with pytest.raises(BadFile, match="far more than a file of its size"):
            read(kind, data, tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_each_kind_of_value_is_stepped_over_exactly():
    values = [0, -1, None, True, 200, -200, 70000, -70000, 2**40, -(2**40), 1.5, "\x90", {1: 2}]
    values += [kind * size for kind in ("\x90", b"\x90") for size in (20, 200, 70000)]
    values += [msgspec.msgpack.Ext(1, b"\x90" * size) for size in (1, 2, 3, 4, 8, 16, 300)]

    def cost(document):
        allowance = Allowance(0)
        allowance.spend_on(document)
        return Allowance(0).left - allowance.left

    for document in map(msgspec.msgpack.encode, values):
        assert cost(document + b"\x90" * 3) == cost(document) + cost(b"\x90" * 3)
        assert cost(document) < 20 + len(document) / 4


@pytest.mark.parametrize(
    "ore", [[()] * 200_000, np.zeros(6 * 10**7, np.uint8)], ids=["tree", "array"]
)
def test_whatever_is_written_opens_however_well_it_would_compress(ore):
    assert len(open_stored(game, compact(stored_file(game, Best(ore)))).ore) == len(ore)
