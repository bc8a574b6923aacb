"""Making frozen dataclasses quickly."""

from collections.abc import Callable
from dataclasses import make_dataclass
from typing import Any, TypeVar

T = TypeVar("T")


def quick_maker(kind: type[T]) -> Callable[..., T]:
    """What makes a frozen slots dataclass from all its fields, without `__post_init__`.

    Its own `__init__` makes a call for each field. This fills an unfrozen twin, and changes that
    object's class, in a third of the time.
    """
    twin: Any = make_dataclass(
        kind.__name__, vars(kind)["__slots__"], slots=True, eq=False, repr=False, match_args=False
    )

    def make(*values: object) -> T:
        made = twin(*values)
        made.__class__ = kind
        return made  # type: ignore[no-any-return]

    return make
