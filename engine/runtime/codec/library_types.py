"""The classes of Python and numpy that are stored through `storable`, as a game's own would be."""

from functools import cache
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np

from engine.core.chance import PortableRandom
from engine.core.storable import STORABLE, StateAccess, attributes, put_attributes, storable

_BIT_GENERATORS = "MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64"


def _put_bytes(data: bytearray, state: bytes) -> None:
    data[:] = state


def _put_generator(generator: Any, state: dict[str, Any]) -> None:
    name = _BIT_GENERATORS[_BIT_GENERATORS.index(state["bit_generator"])]
    if type(generator.bit_generator).__name__ != name:
        generator.__init__(getattr(np.random, name)(0))
    generator.bit_generator.state = state


storable(Random, Random.getstate, Random.setstate, lambda: Random(0))
storable(PortableRandom, Random.getstate, Random.setstate, lambda: PortableRandom(0))
storable(bytearray, bytes, _put_bytes)
storable(SimpleNamespace, attributes, put_attributes)


@cache
def load_numpy_random() -> None:
    """Register numpy's generators. Most games never import them, and that takes 10 ms."""
    kind = np.random.Generator
    storable(
        kind, lambda g: g.bit_generator.state, _put_generator, lambda: np.random.default_rng(0)
    )


def state_access(kind: type) -> StateAccess | None:
    """How a `storable` class is stored; for any other, None."""
    if kind.__module__.startswith("numpy.random"):
        load_numpy_random()
    return STORABLE.get(kind)
