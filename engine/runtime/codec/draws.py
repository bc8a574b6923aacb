"""A Random's state as its seed and a count of draws, since its 2.5 KB don't compress."""

from random import Random

MOST_DRAWS = 1 << 18
"""Looking further would hold up the frame that saves."""
MOST_COUNTED = 64
"""The Randoms in one file that may be stored this way, since each takes a millisecond to read."""

Words = tuple[int, ...]


def words_after(seed: int, draws: int) -> Words:
    """The state of a Random that has drawn so many 32-bit words since it was seeded."""
    chance = Random(seed)
    chance.getrandbits(32 * draws)
    return tuple(chance.getstate()[1])


def draws_between(seed: int, words: Words) -> int | None:
    """The count that `words_after` turns into these words, if it is within the limit."""
    chance = Random(0)
    chance.setstate((3, words, None))
    coming = chance.randbytes(16)
    for draws in MOST_DRAWS >> 4, MOST_DRAWS:
        if (at := Random(seed).randbytes(4 * draws).find(coming)) >= 0:
            return at // 4 if words_after(seed, at // 4) == words else None
    return None
