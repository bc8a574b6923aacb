"""Where lines may end (UAX #14) and letters begin (UAX #29), and the wrapping of a paragraph."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence

from engine.assets.caches import RecentlyUsed

SOFT_HYPHEN = "\u00ad"

# Loading uniseg's tables would cost a frame, and its rules are slow. Plain words need neither.
_LETTER = "0-9A-Za-zÀ-ÖØ-öø-ɏΆΈ-ΊΌΎ-ΡΣ-ώЀ-ҁҊ-ӿ"
_SURE_BREAK = re.compile(f"(?<=[{_LETTER}.,:;!?…]) ++(?=[{_LETTER}])")
_PLAIN_WORD = re.compile(f"[{_LETTER}][{_LETTER}']*+[.,:;!?]*+ *+")
_SINGLES = re.compile(f"[{_LETTER} -~]*")
_SPACES = " \u3000"
_inner_breaks: RecentlyUsed[list[int]] = RecentlyUsed(1 << 20)


def break_points(paragraph: str) -> list[int]:
    """The indices before which a line may end, with the paragraph's length last."""
    points, start = [], 0
    for stop in [*(match.end() for match in _SURE_BREAK.finditer(paragraph)), len(paragraph)]:
        if start == stop or _PLAIN_WORD.fullmatch(paragraph, start, stop):
            points.append(stop)
        else:
            points += [start + point for point in _unicode_breaks(paragraph[start:stop])]
        start = stop
    return points


def letter_edges(text: str) -> Sequence[int]:
    """Where each letter, with its marks, begins; then the text's length."""
    if _SINGLES.fullmatch(text):
        return range(len(text) + 1)
    from uniseg.graphemecluster import grapheme_cluster_boundaries

    return list(grapheme_cluster_boundaries(text))


def wrap(
    paragraph: str,
    pen: Sequence[int],
    room: float,
    slack: int = 0,
    fits: Callable[[int, int], bool] = lambda start, stop: True,
) -> Iterator[tuple[int, int]]:
    """The start and stop of each line, without the spaces at which it was broken.

    `pen` is how far each index is from the start of the unbroken paragraph. Breaking can change
    a line's width by up to `slack`, so `fits` has the last word.
    """
    points, start = break_points(paragraph), 0
    starts = [0, *points[:-1]]
    ends = [a + len(paragraph[a:b].rstrip(_SPACES)) for a, b in zip(starts, points, strict=True)]
    letters: Sequence[int] = ()
    while start < len(paragraph):
        furthest = bisect_right(pen, pen[start] + room + slack, start) - 1
        if furthest == len(paragraph) and fits(start, furthest):
            yield start, furthest
            return
        first = bisect_right(points, start)
        for word in reversed(range(first, bisect_right(ends, furthest))):
            if ends[word] <= start or fits(start, ends[word]):
                stop, following = ends[word], points[word]
                break
        else:
            letters = letters or letter_edges(paragraph)
            least = bisect_right(letters, start)
            most = bisect_left(letters, min(furthest + 1, ends[first]))
            fitting = (n for n in reversed(range(least, most)) if fits(start, letters[n]))
            stop = letters[next(fitting, least)]
            following = max(stop, points[first]) if stop >= ends[first] else stop
        if stop > start or (start, following) == (0, len(paragraph)):
            yield start, max(start, stop)
        start = following


def _unicode_breaks(words: str) -> list[int]:
    if (points := _inner_breaks.get(words)) is None:
        from uniseg.linebreak import line_break_boundaries

        points = [point for point in line_break_boundaries(words) if point]
        _inner_breaks.put(words, points)
    return points
