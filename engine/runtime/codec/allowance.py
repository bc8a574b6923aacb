"""Bounds the memory and time that opening a file takes, by counting before anything is decoded.

A megabyte of like values packs into a kilobyte, and each byte can stand for a list of 70.
"""

import re

from engine.core.errors import BadFile

FLOOR, PER_BYTE = 2_000_000, 24
"""A file is allowed this many units, and that many more for each of its bytes."""
_CONTAINER, _SCALAR, _TEXT_PER_UNIT = 12, 4, 4
_TINY = re.compile(rb"[\x00-\x7f\xc0-\xc3\xe0-\xff]+")

# By MessagePack's first byte: the length of what follows, or the width of the number that gives it.
_FIXED = {0xCA: 4, 0xCB: 8} | {0xCC + i: 1 << i % 4 for i in range(8)}
_FIXED |= {0xD4 + i: 1 + (1 << i) for i in range(5)} | {0xA0 + i: i for i in range(32)}
_CONTAINERS = dict.fromkeys(range(0x80, 0xA0), 0) | {0xDC: 2, 0xDD: 4, 0xDE: 2, 0xDF: 4}
_SIZED = {first + i: 1 << i for first in (0xC4, 0xC7, 0xD9) for i in range(3)}


class Allowance:
    """What is left for a file of some size, and for the files and documents inside it."""

    def __init__(self, size: int) -> None:
        self.left = FLOOR + PER_BYTE * size

    def spend(self, units: int) -> None:
        """Take some units, or raise `BadFile`."""
        self.left -= units
        if self.left < 0:
            raise BadFile("it unpacks to far more than a file of its size may")

    def spend_on(self, document: bytes) -> None:
        """Pay for the values in a MessagePack document, which needn't be well formed."""
        at, end, left = 0, len(document), self.left
        while at < end and left >= 0:
            first = document[at]
            if first in _CONTAINERS:
                at += 1 + _CONTAINERS[first]
                left -= _CONTAINER
            elif first in _FIXED:
                at += 1 + _FIXED[first]
                left -= _SCALAR
            elif first in _SIZED:
                start = at + 1 + _SIZED[first]
                size = int.from_bytes(document[at + 1 : start])
                at = start + size + (0xC7 <= first <= 0xC9)
                is_text = first >= 0xD9 and at <= end
                left -= _SCALAR + is_text * size // _TEXT_PER_UNIT
            elif run := _TINY.match(document, at, at + 4096):
                left -= 2 + run.end() - at
                at = run.end()
        self.spend(self.left - left)
