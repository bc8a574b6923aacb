"""ASCII text shaped by looking each letter up with its two neighbours, which numpy can do at once.

HarfBuzz still decides everything: it shapes each three letters the first time that they are met.
There is no answer for a ligature, nor for any text in a font whose rules look further than that.
"""

from weakref import WeakKeyDictionary, proxy

import numpy as np
from numpy.typing import NDArray

from engine.assets.fonts.face import Shaped
from engine.assets.fonts.ttf import OutlineFace

Ints = NDArray[np.int64]

_CODES, _BEFORE_FIRST = 96, 31
"""The printable characters count from 1, and 0 stands for the end of a line."""
_UNKNOWN, _UNSAFE = 0, 1
_MOST_FORMS = 1 << 16


class Trigrams:
    """What is known so far of one face's letters between their neighbours."""

    def __init__(self, face: OutlineFace) -> None:
        self._form_of = np.zeros(_CODES * _CODES**2, np.uint16)
        self._numbers: dict[tuple[int, ...], int] = {}
        self._forms: Ints = np.zeros((4, 2), np.int64)
        self._face, self._is_usable = face, face.has_short_rules()

    def shape(self, codes: Ints, ends: Ints, effort: int) -> tuple[Ints, NDArray[np.bool_]]:
        """Rows of glyph index, advance, shift right and shift down, and which columns are right.

        `codes` are printable ASCII lines end to end, none of them empty, and `ends` is where each
        stops. No more than `effort` new trigrams are learned, so that no frame stands out.
        """
        own = codes - _BEFORE_FIRST
        keys, before, after = own * _CODES, own[:-1] * _CODES**2, own[1:].copy()
        before[ends[:-1] - 1] = after[ends[:-1] - 1] = 0
        keys[1:] += before
        keys[:-1] += after
        forms = self._form_of.take(keys)
        if self._is_usable and not forms.all():
            for key in np.unique(keys[forms == _UNKNOWN])[:effort].tolist():
                self._form_of[key] = self._learn(key)
            self._forms = np.array([(0,) * 4, (0,) * 4, *self._numbers]).T.copy()
            forms = self._form_of.take(keys)
        return self._forms.take(forms, axis=1), forms > _UNSAFE

    def _learn(self, key: int) -> int:
        codes = key // _CODES**2, key // _CODES % _CODES, key % _CODES
        before, letter, after = (chr(code + _BEFORE_FIRST) if code else "" for code in codes)
        text, glyphs = before + letter + after, self._glyphs(before + letter + after)
        if (
            [glyph[1] for glyph in glyphs] != list(range(len(text)))
            # Neither neighbour may be changed by the one that it doesn't touch.
            or self._glyphs(before + letter)[: len(before)] != glyphs[: len(before)]
            or (after and _form(self._glyphs(letter + after)[-1]) != _form(glyphs[-1]))
            or len(self._numbers) + 2 >= _MOST_FORMS
        ):
            return _UNSAFE
        return self._numbers.setdefault(_form(glyphs[len(before)]), len(self._numbers) + 2)

    def _glyphs(self, text: str) -> list[Shaped]:
        return self._face.shape(text, 0, len(text), False, "Latn")


_by_face: WeakKeyDictionary[OutlineFace, Trigrams] = WeakKeyDictionary()


def trigrams_of(face: OutlineFace) -> Trigrams:
    """The face's one table, which goes when the face does."""
    return _by_face.get(face) or _by_face.setdefault(face, Trigrams(proxy(face)))


def _form(glyph: Shaped) -> tuple[int, ...]:
    return glyph[0], *glyph[2:]
