"""Checks of the numbers that users pass in."""

from math import isfinite, isnan
from typing import Any

from engine.core.errors import BadType, BadValue


def number(value: Any, what: str) -> Any:
    """The value, if it is one number. Its range is for the caller to check."""
    if not hasattr(value, "__float__"):
        raise BadType(f"{what} is {value!r}. Give one number.")
    return value


def numbers(values: Any, form: str, what: str, finite: bool = True) -> Any:
    """The values as a tuple, if there is a number for each name in a form such as "(x, y)"."""
    try:
        parts = tuple(values)
        fits = all(map(isfinite, parts)) if finite else not any(map(isnan, parts))
    except TypeError:
        raise BadType(f"{what} is {values!r}. Give numbers as {form}.") from None
    if not fits or len(parts) != form.count(",") + 1:
        raise BadValue(f"{what} is {values!r}. Give {'finite ' * finite}numbers as {form}.")
    return parts
