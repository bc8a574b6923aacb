"""How far the rules of an OpenType font reach in ASCII text."""

from collections.abc import Iterator
from typing import Any

# What HarfBuzz applies to Latin text unasked.
_FEATURES = (
    "abvm blwm calt ccmp clig curs dist kern liga locl ltra ltrm mark mkmk rand rclt rlig rvrn"
)
_LIGATURES = 4
_RULES = {"GSUB": (7, {1, 2, 3, _LIGATURES}), "GPOS": (9, {1, 2, 4, 5, 6})}
"""For each table, the type of look-up that only wraps another, and those that need no context."""


def spans_three_at_most(face: Any) -> bool:
    """Whether no rule of a uharfbuzz Face involves more than three ASCII characters in a row.

    HarfBuzz cuts the font down to those characters, which leaves only the rules that can apply.
    """
    import uharfbuzz

    if not {"morx", "mort", "kerx"}.isdisjoint(face.table_tags):
        return False
    wanted = uharfbuzz.SubsetInput()
    wanted.unicode_set.update(range(32, 127))
    for tags, kept in (
        (wanted.layout_feature_tag_set, _FEATURES),
        (wanted.layout_script_tag_set, "DFLT dflt latn"),
    ):
        tags.clear()
        tags.update([int.from_bytes(tag.encode()) for tag in kept.split()])
    try:
        cut = uharfbuzz.subset(face, wanted)
    except RuntimeError:
        return False
    for tag, (wrapper, plain) in _RULES.items():
        table = cut.reference_table(tag).data
        for kind, start in _lookups(table, wrapper):
            if kind not in plain:
                return False
            if (tag, kind) == ("GSUB", _LIGATURES) and _longest_ligature(table, start) > 3:
                return False
    return True


def _lookups(table: bytes, wrapper: int) -> Iterator[tuple[int, int]]:
    """The type and the start of each subtable."""
    for lookup in _listed(table, _number(table, 8), 0) if _number(table, 8) else ():
        for start in _listed(table, lookup, 4):
            if _number(table, lookup) == wrapper:
                yield _number(table, start + 2), start + _number(table, start + 4, 4)
            else:
                yield _number(table, lookup), start


def _longest_ligature(table: bytes, start: int) -> int:
    ligatures = [each for group in _listed(table, start, 4) for each in _listed(table, group, 0)]
    return max((_number(table, each + 2) for each in ligatures), default=0)


def _listed(table: bytes, start: int, count_at: int) -> list[int]:
    """The places that a record points to: it has a count, and then that many offsets."""
    first = start + count_at + 2
    return [start + _number(table, first + 2 * n) for n in range(_number(table, first - 2))]


def _number(table: bytes, at: int, size: int = 2) -> int:
    return int.from_bytes(table[at : at + size])
