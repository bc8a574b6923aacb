"""Unicode's bidirectional algorithm (UAX #9), whose rule numbers the comments give.

Characters at even levels run left to right, and those at odd levels right to left.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from unicodedata import bidirectional

_DEEPEST, _MOST_OPEN_BRACKETS = 125, 63
_ISOLATES = {"LRI", "RLI", "FSI"}
_EMBEDDINGS = {"LRE", "RLE", "LRO", "RLO"}
_REMOVED = {*_EMBEDDINGS, "PDF", "BN"}
_NEUTRALS = {*_ISOLATES, "PDI", "B", "S", "WS", "ON"}
_BLANKS = {*_ISOLATES, *_REMOVED, "PDI", "WS"}
_SIDES = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
_BRACKETS = (
    "()[]{}༺༻༼༽᚛᚜⁅⁆⁽⁾₍₎⌈⌉⌊⌋❨❩❪❫❬❭❮❯❰❱❲❳❴❵⟅⟆⟦⟧⟨⟩⟪⟫⟬⟭⟮⟯⦃⦄⦅⦆⦇⦈⦉⦊⦋⦌⦍⦐⦏⦎⦑⦒⦓⦔⦕⦖⦗⦘⧘⧙⧚⧛⧼⧽"
    "⸢⸣⸤⸥⸦⸧⸨⸩⹕⹖⹗⹘⹙⹚⹛⹜〈〉《》「」『』【】〔〕〖〗〘〙〚〛"
    "﹙﹚﹛﹜﹝﹞（）［］｛｝｟｠｢｣"
)
_CLOSERS = dict(zip(_BRACKETS[::2], _BRACKETS[1::2], strict=True))
_SAME_BRACKETS = {0x2329: 0x3008, 0x232A: 0x3009}


def resolve_levels(text: str, base: int | None = None) -> tuple[int, list[int]]:
    """A paragraph's level, from its first letter unless `base` is given, and each character's."""
    classes = [bidirectional(char) or "L" for char in text]
    ends = _isolate_ends(classes)
    if base is None:
        base = _first_strong(classes, ends, 0, len(text))
    types = classes.copy()
    embedded = _explicit_levels(types, ends, base)
    levels, text = embedded.copy(), text.translate(_SAME_BRACKETS)
    kept = [i for i, kind in enumerate(classes) if kind not in _REMOVED]
    before = dict(zip(kept[1:], (embedded[i] for i in kept), strict=False))
    after = dict(zip(kept, (embedded[i] for i in kept[1:]), strict=False))
    for places in _run_sequences(kept, embedded, ends):
        level, last = embedded[places[0]], places[-1]
        following = base if classes[last] in _ISOLATES else after.get(last, base)
        start, end = ("LR"[max(level, n) % 2] for n in (before.get(places[0], base), following))
        own, direction = [types[i] for i in places], "LR"[level % 2]
        marks = [kind == "NSM" for kind in own]
        _resolve_weak(own, start)
        _resolve_brackets(own, [text[i] for i in places], marks, start, direction)
        _resolve_neutrals(own, start, end, direction)
        for i, kind in zip(places, own, strict=True):  # I1, I2
            levels[i] += (kind != "R") if level % 2 else {"L": 0, "R": 1}.get(kind, 2)
    for i, kind in enumerate(classes):
        if kind in _REMOVED:
            levels[i] = levels[i - 1] if i else base
    return base, levels


def line_levels(line: str, levels: Sequence[int], base: int) -> list[int]:
    """The levels of one line of a paragraph, whose trailing blanks take its direction (L1)."""
    result, trailing = list(levels), True
    for i in reversed(range(len(line))):
        kind = bidirectional(line[i])
        if trailing := kind in ("S", "B") or (trailing and kind in _BLANKS):
            result[i] = base
    return result


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indices of things with those levels, from left to right (L2)."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        deep = [own >= level for own in levels]
        groups = [(flip, list(group)) for flip, group in groupby(order, deep.__getitem__)]
        order = [i for flip, group in groups for i in (group[::-1] if flip else group)]
    return order


def _isolate_ends(classes: list[str]) -> dict[int, int]:
    ends, opened = {}, []
    for i, kind in enumerate(classes):
        if kind in _ISOLATES:
            opened.append(i)
        elif kind == "PDI" and opened:
            ends[opened.pop()] = i
    return ends


def _first_strong(classes: list[str], ends: dict[int, int], i: int, stop: int) -> int:
    """P2, P3."""
    while i < stop:
        if classes[i] in ("L", "R", "AL"):
            return int(classes[i] != "L")
        i = ends.get(i, stop) if classes[i] in _ISOLATES else i + 1
    return 0


def _explicit_levels(types: list[str], ends: dict[int, int], base: int) -> list[int]:
    """X1 to X8. Overrides are written into `types`."""
    stack, levels = [(base, "", False)], []
    excess_isolates = excess_embeddings = isolates = 0
    for i, kind in enumerate(types):
        if kind == "PDI" and excess_isolates:
            excess_isolates -= 1
        elif kind == "PDI" and isolates:
            while not stack.pop()[2]:
                pass
            excess_embeddings, isolates = 0, isolates - 1
        elif kind == "PDF" and not excess_isolates:
            if excess_embeddings:
                excess_embeddings -= 1
            elif len(stack) > 1 and not stack[-1][2]:
                stack.pop()
        level, override, _ = stack[-1]
        levels.append(level)
        types[i] = override or kind
        if (isolate := kind in _ISOLATES) or kind in _EMBEDDINGS:
            odd = kind[0] == "R"
            if kind == "FSI":
                odd = bool(_first_strong(types, ends, i + 1, ends.get(i, len(types))))
            deeper = (level + 1) | 1 if odd else (level + 2) & ~1
            if deeper <= _DEEPEST and not excess_isolates and not excess_embeddings:
                stack.append((deeper, kind[0] if kind[2] == "O" else "", isolate))
                isolates += isolate
            elif isolate:
                excess_isolates += 1
            elif not excess_isolates:
                excess_embeddings += 1
    return levels


def _run_sequences(kept: list[int], levels: list[int], ends: dict[int, int]) -> Iterator[list[int]]:
    """X10: runs of one level, joined across the isolates that interrupt them."""
    runs = {run[0]: run for run in (list(g) for _, g in groupby(kept, levels.__getitem__))}
    for first in list(runs):
        if places := runs.pop(first, None):
            while (resumed := ends.get(places[-1], -1)) in runs:
                places += runs.pop(resumed)
            yield places


def _resolve_weak(types: list[str], start: str) -> None:
    previous = strong = start
    for i, kind in enumerate(types):  # W1 to W3
        if kind == "NSM":
            kind = "ON" if previous in _ISOLATES or previous == "PDI" else previous
        previous, strong = kind, kind if kind in ("L", "R", "AL") else strong
        types[i] = "AN" if kind == "EN" and strong == "AL" else "R" if kind == "AL" else kind
    for i in range(1, len(types) - 1):  # W4
        number = types[i - 1]
        if number == types[i + 1] and types[i] + number in ("ESEN", "CSEN", "CSAN"):
            types[i] = number
    for first, stop in _stretches([kind == "ET" for kind in types]):  # W5
        if "EN" in types[max(0, first - 1) : stop + 1]:
            types[first:stop] = ["EN"] * (stop - first)
    strong = start
    for i, kind in enumerate(types):  # W6, W7
        strong = kind if kind in ("L", "R") else strong
        if kind in ("ES", "ET", "CS"):
            types[i] = "ON"
        elif kind == "EN" and strong == "L":
            types[i] = "L"


def _resolve_brackets(
    types: list[str], chars: list[str], marks: list[bool], start: str, direction: str
) -> None:
    """N0: both brackets of a pair go the same way."""
    pairs: list[tuple[int, int]] = []
    opened: list[tuple[int, str]] = []
    for i, char in enumerate(chars):
        if types[i] == "ON" and char in _CLOSERS:
            if len(opened) == _MOST_OPEN_BRACKETS:
                return
            opened.append((i, _CLOSERS[char]))
        elif types[i] == "ON" and (depths := [n for n, o in enumerate(opened) if o[1] == char]):
            pairs.append((opened[depths[-1]][0], i))
            del opened[depths[-1] :]
    for first, last in sorted(pairs):
        if not (inside := {_SIDES[kind] for kind in types[first:last] if kind in _SIDES}):
            continue
        earlier = (_SIDES[types[i]] for i in reversed(range(first)) if types[i] in _SIDES)
        side = direction if direction in inside else next(earlier, start)
        for i in first, last:
            types[i] = side
            while (i := i + 1) < len(types) and marks[i]:
                types[i] = side


def _resolve_neutrals(types: list[str], start: str, end: str, direction: str) -> None:
    """N1, N2."""
    for first, stop in _stretches([kind in _NEUTRALS for kind in types]):
        left = _SIDES[types[first - 1]] if first else start
        right = _SIDES[types[stop]] if stop < len(types) else end
        types[first:stop] = [left if left == right else direction] * (stop - first)


def _stretches(chosen: list[bool]) -> Iterator[tuple[int, int]]:
    first = 0
    for wanted, group in groupby(chosen):
        stop = first + len(list(group))
        if wanted:
            yield first, stop
        first = stop
