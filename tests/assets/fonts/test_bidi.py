import random

import pytest

from engine.assets.fonts import bidi
from tests.system_fonts import installed

ONE_OF_EACH = dict(
    zip(
        "L R AL EN ES ET AN CS NSM BN B S WS ON LRE LRO RLE RLO PDF LRI RLI FSI PDI".split(),  # noqa: SIM905
        "aאا1+$٠,\u0300\u00ad\u2029\t !\u202a\u202d\u202b\u202e\u202c\u2066\u2067\u2068\u2069",
        strict=True,
    )
)


def check(text, base, levels, order):
    base, found = bidi.resolve_levels(text, base)
    found = bidi.line_levels(text, found, base)
    kept = [i for i, level in enumerate(levels) if level != "x"]
    assert [found[i] for i in kept] == [int(levels[i]) for i in kept], ascii(text)
    assert [i for i in bidi.visual_order(found) if i in kept] == list(map(int, order)), ascii(text)


def cases_in(name):
    lines = installed(f"/usr/share/unicode/{name}").read_text("utf-8").splitlines()
    return [line for line in lines if line and line[0] != "#"]


@pytest.mark.parametrize("count", [1500, pytest.param(None, marks=pytest.mark.slow)])
def test_unicodes_own_cases_with_brackets(count):
    cases = cases_in("BidiCharacterTest.txt")
    for case in cases[:100] + random.Random(1).sample(cases, count or len(cases)):
        codes, direction, _, levels, order = case.split(";")
        text = "".join(chr(int(code, 16)) for code in codes.split())
        check(text, (0, 1, None)[int(direction)], levels.split(), order.split())


@pytest.mark.slow
def test_every_tenth_of_unicodes_own_cases_by_class():
    for number, case in enumerate(cases_in("BidiTest.txt")):
        if case.startswith("@Levels"):
            levels = case.split()[1:]
        elif case.startswith("@Reorder"):
            order = case.split()[1:]
        elif number % 10 == 0:
            classes, directions = case.split(";")
            text = "".join(ONE_OF_EACH[name] for name in classes.split())
            for bit, base in enumerate((None, 0, 1)):
                if int(directions) >> bit & 1:
                    check(text, base, levels, order)


def test_the_brackets_are_unicodes():
    rows = [
        line.partition("#")[0].replace(" ", "").split(";") for line in cases_in("BidiBrackets.txt")
    ]
    pairs = {chr(int(a, 16)): chr(int(b, 16)) for a, b, kind in rows if kind == "o"}
    assert pairs == bidi._CLOSERS | {"\u2329": "\u232a"}
