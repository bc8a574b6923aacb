"""Checks of what users pass in."""

from dataclasses import fields, is_dataclass
from enum import Enum
from math import isfinite, isnan
from numbers import Integral
from types import FunctionType, MethodType
from typing import Any, NoReturn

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


def whole_seed(seed: Any) -> int:
    """The seed as a plain int, which a file can hold. numpy's integers will do."""
    if not isinstance(seed, Integral):
        raise BadType(f"A seed is a whole number, not {seed!r}.")
    return int(seed)


def can_be_shared(kind: type) -> bool:
    """Whether instances of the class never change, so that many entities may hold one."""
    if is_dataclass(kind):
        return kind.__dataclass_params__.frozen or not fields(kind)  # type: ignore[attr-defined]
    return issubclass(kind, tuple | str | int | float | Enum) or hasattr(kind, "from_bytes")


def check_instance(value: object, role: str) -> None:
    """Refuse a class, or None, where an instance belongs."""
    if isinstance(value, type):
        name = value.__name__
        raise BadType(f"{name} is a class, but {role} must be an instance. Write {name}(...).")
    if isinstance(value, FunctionType | MethodType):
        raise BadType(
            f"A function can't be {role}, since no save could hold it. "
            "Use a dataclass, and let a system or handler act on it."
        )
    if value is None or type(value) in (tuple, list, dict, set):
        raise BadType(
            f"{type(value).__name__} can't be {role}. Use a dataclass, and unpack lists with *."
        )


def check_class(kind: object) -> None:
    """Refuse an instance where a class belongs."""
    if not isinstance(kind, type):
        cure = "Pass the class itself, without brackets."
        if isinstance(kind, int):
            cure = "Check the order of the arguments: an entity comes before a class."
        elif isinstance(kind, list | tuple):
            cure = "Pass each class as an argument of its own."
        raise BadType(f"Expected a class, not {kind!r}. {cure}")


def check_id(entity: object) -> None:
    """Refuse what can't be an entity's id."""
    if isinstance(entity, type):
        raise BadType(
            f"Expected an entity's id, not the class {entity.__name__}. "
            f"Find the entity first: `entity, _ = world.single({entity.__name__})`."
        ) from None
    if not hasattr(entity, "__index__"):
        raise BadType(
            f"Expected an entity's id, not {entity!r}. A query's row has the id first: "
            "write `for entity, component in world.query(...)`."
        ) from None


def refuse_lookup(entity: object, kind: object = object) -> NoReturn:
    """Say which of the two arguments couldn't be looked up."""
    check_class(kind)
    check_id(entity)
    raise BadType(f"Expected one entity's id, not {entity!r}. Loop over the ids.") from None
