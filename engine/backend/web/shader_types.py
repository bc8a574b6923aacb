"""The types of GLSL's expressions, and how whole numbers become floats in them."""

import re
from typing import NamedTuple

from engine.backend.web.shader_tokens import Token

_WHOLE = re.compile(r"u?int|[iu]vec[234]")
_REAL = re.compile(r"float|vec[234]|mat[\dx]+")
_SCALARS = {"vec": "float", "ivec": "int", "uvec": "uint", "bvec": "bool"}
_VECTORS = {scalar: vector for vector, scalar in _SCALARS.items()}


class Expression(NamedTuple):
    kind: str
    """Its type, with "[]" after an array's; or "" if that isn't known."""
    first: Token
    last: Token


def length_of(kind: str) -> int:
    return int(kind[-1]) if kind[:-1] in _SCALARS else 1


def scalar_of(kind: str) -> str:
    return _SCALARS.get(kind[:-1], kind)


def vector_of(scalar: str, length: int) -> str:
    return f"{_VECTORS[scalar]}{length}" if length > 1 and scalar in _VECTORS else scalar


def as_float(value: Expression) -> str:
    """Convert a value if it is of whole numbers, and return its type then."""
    if not _WHOLE.fullmatch(value.kind):
        return value.kind
    kind = vector_of("float", length_of(value.kind))
    value.first.before = f"{kind}({value.first.before}"
    value.last.after += ")"
    return kind


def fit(value: Expression, wanted: str) -> None:
    if _REAL.fullmatch(wanted):
        as_float(value)


def common_type(values: list[Expression], floats: bool = False) -> str:
    """Make all the values floats if any is, and return the type of combining them."""
    floats = floats or any(_REAL.fullmatch(value.kind) for value in values)
    kinds = [as_float(value) if floats else value.kind for value in values]
    if "" in kinds and not floats:
        return ""
    # A vector beats a matrix, and both beat a scalar.
    return max(
        kinds, key=lambda k: (length_of(k), "mat" in k, bool(_REAL.fullmatch(k))), default=""
    )


def likeness(wanted: list[str], given: list[str]) -> tuple[bool, int]:
    """How well arguments suit an overload: first by their sizes, then by their exact types."""
    fits = [*map(length_of, wanted)] == [*map(length_of, given)]
    return fits, sum(map(str.__eq__, wanted, given))
