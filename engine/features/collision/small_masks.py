"""Remembers at which offsets small masks overlap, since the same few meet again and again."""

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.mask import Mask
from engine.core.store.table import Floats

_LARGEST_SIDE = 64
_REMEMBERED = 32_768
"""About 3 MB of answers. Then they are all forgotten."""
# Two masks and an offset make one question, which must fit a float's 53 bits.
_MASKS, _OFFSETS = 1 << 18, 2 * _LARGEST_SIDE


class SmallMasks:
    """Numbers the small masks of one kind of entity."""

    def __init__(self) -> None:
        self._masks: list[Mask] = []
        self._numbers: dict[int, int] = {}
        self._answers: dict[object, _Answers] = {}

    def __len__(self) -> int:
        return len(self._masks)

    def number(self, mask: Mask) -> int:
        """The mask's number, or -1 if it is too large to have one."""
        if id(mask) not in self._numbers:
            if max(mask.size) > _LARGEST_SIDE or len(self._masks) == _MASKS:
                return -1
            self._numbers[id(mask)] = len(self._masks)
            self._masks.append(mask)
        return self._numbers[id(mask)]

    def overlap(
        self, mine: Floats, others: "SmallMasks", kind: object, theirs: Floats, offsets: Floats
    ) -> NDArray[np.bool_]:
        """Whether each numbered mask overlaps one of another `kind`'s. Their bounds must."""
        answers = self._answers.get(kind)
        if answers is None or answers.theirs is not others._masks or len(answers) > _REMEMBERED:
            answers = self._answers[kind] = _Answers(self._masks, others._masks)
        masks = mine * _MASKS + theirs
        questions = ((masks * _OFFSETS + offsets[1]) * _OFFSETS + offsets[0]).astype(np.int64)
        return np.frombuffer(bytes(map(answers.__getitem__, questions.tolist())), bool)


class _Answers(dict[int, bool]):
    def __init__(self, mine: list[Mask], theirs: list[Mask]) -> None:
        self.mine, self.theirs = mine, theirs

    def __missing__(self, question: int) -> bool:
        rest, x = divmod(question + _LARGEST_SIDE, _OFFSETS)
        masks, y = divmod(rest + _LARGEST_SIDE, _OFFSETS)
        a, b = divmod(masks, _MASKS)
        offset = x - _LARGEST_SIDE, y - _LARGEST_SIDE
        answer = self[question] = self.mine[a].overlaps(self.theirs[b], offset)
        return answer
