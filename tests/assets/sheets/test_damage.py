"""However a file is damaged, it loads or is refused in one line that names it."""

import random
import re

import pytest

from engine import BadFile, Sheet
from tests import sheet_files
from tests.sheet_files import drawn

PICTURES = {"walk1": drawn(".rg", "..b"), "walk2": drawn("w..", "g..")}
KINDS = "aseprite", "indexed.aseprite", "json", "xml", "gif", "png", "webp"
_NUMBERS = b"0", b"-1", b"0.5", b"1e999", b"8192", b"9" * 30, b"null", b'"', b"[]", b'"\\ud800"'


def sound_file(folder, kind):
    sheet_files.write_atlas(folder, PICTURES, ["walk1"])
    if kind == "aseprite":
        return sheet_files.full_sprite()
    if kind == "indexed.aseprite":
        old = sheet_files.chunk(4, bytes([1, 0, 0, 2, 9, 9, 9, 7, 7, 7]))
        new = sheet_files.palette((1, 2, 3, 4), (5, 6, 7, 8))
        chunks = [old, new, sheet_files.layer(), sheet_files.cel([[0, 1]])]
        return sheet_files.aseprite((2, 1), chunks, depth=8)
    if kind in ("json", "xml"):
        return (folder / f"atlas.{kind}").read_bytes()
    return sheet_files.write_animation(folder / f"whole.{kind}", PICTURES.values()).read_bytes()


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 5))):
        at, way = chance.randrange(len(data) + 1), chance.randrange(8)
        numbers = [match.span() for match in re.finditer(rb"\d+", data)]
        if way < 3 and data[:1] in b"<{" and numbers:
            data[slice(*chance.choice(numbers))] = chance.choice(_NUMBERS)
        elif way < 5:
            data[at : at + 1] = bytes([chance.choice((0, 1, 2, 3, 255, chance.randrange(256)))])
        elif way == 5:
            data[at : at + 4] = chance.choice((b"\xff" * 4, bytes(4), b"\xff\xff\xff\x7f"))
        elif way == 6:
            data[at:at] = data[chance.randrange(len(data) + 1) :][:40]
        else:
            del data[at : at + chance.choice((1, 8, 10**6))]
    return bytes(data)


def is_refused(file):
    try:
        Sheet.load(file)
    except BadFile as error:
        assert str(error).startswith(str(file.parent)) and "\n" not in str(error)
        return True
    return False


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file_loads_or_gets_one_line(tmp_path, saved, kind):
    whole, chance = sound_file(tmp_path, kind), random.Random(kind)
    assert not is_refused(saved(whole, f".{kind}"))
    refusals = [is_refused(saved(damaged(whole, chance), f".{kind}")) for _ in range(120)]
    assert any(refusals)
