"""How an asset was made from a file, so that a save can refer to it instead of holding it."""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar
from weakref import ref

from engine.assets.asset import Asset

P = ParamSpec("P")
T = TypeVar("T")

# An asset that play remakes from itself on every tick mustn't keep its whole history.
_DEEPEST = 8

RECIPES: dict[str, Callable[..., Any]] = {}
"""The functions that a save may name. Their names and parameters are part of its format."""


class Origin(NamedTuple):
    """A call that makes an asset again. An asset among its arguments is an Origin or a weakref."""

    recipe: str
    arguments: tuple[Any, ...]
    options: dict[str, Any] | None = None
    depth: int = 0

    @property
    def file(self) -> Path | None:
        """The file that it starts from, if any."""
        for argument in self.arguments:
            if isinstance(file := argument.file if type(argument) is Origin else argument, Path):
                return file
        return None


def origin_of(asset: Asset) -> Origin | None:
    """How the asset was made, if that is known."""
    return getattr(asset, "_origin", None)


def recipe(name: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Decorate a pure function of assets, paths and plain data. Its asset notes the call."""

    def decorate(make: Callable[P, T]) -> Callable[P, T]:
        @wraps(make)
        def noting(*arguments: P.args, **options: P.kwargs) -> T:
            made = make(*arguments, **options)
            note_origin(made, name, *arguments, **options)
            return made

        RECIPES[name] = noting
        return noting

    return decorate


def note_origin(made: object, name: str, /, *arguments: Any, **options: Any) -> None:
    """Record that calling the recipe with these arguments gives an asset again."""
    if isinstance(made, Asset) and not hasattr(made, "_origin"):
        kept = tuple(map(_lightly, arguments))
        depth = 1 + max((part.depth for part in kept if type(part) is Origin), default=0)
        if depth <= _DEEPEST:
            made._origin = Origin(name, kept, {k: _lightly(v) for k, v in options.items()}, depth)


def note_parts(parts: Mapping[Any, Asset], name: str, whole: Asset) -> None:
    """As `note_origin`, for many new assets that `whole` gives with other numbers each."""
    source = _lightly(whole)
    depth = 1 + (source.depth if type(source) is Origin else 0)
    if depth <= _DEEPEST:
        for numbers, part in parts.items():
            part._origin = Origin(name, (source, *numbers), {}, depth)


def _lightly(argument: Any) -> Any:
    if isinstance(argument, Asset):
        return origin_of(argument) or ref(argument)
    return argument.copy() if type(argument) in (dict, list) else argument


class Copied(NamedTuple):
    """Where a part of a map came from."""

    origin: Origin
    original: Any
    """An array's cells as they were before play could change them."""
    is_whole: bool = False
    """It is a whole map or project, which only its origin can stand for."""


_copies: dict[int, tuple[object, Copied]] = {}


def note_copy(part: object, origin: Origin, original: Any = None, is_whole: bool = False) -> None:
    """Record that a map's array or tileset came from a file. A save holds only what has changed."""
    number, forget = id(part), _copies.pop
    copied = Copied(origin, original, is_whole)
    _copies[number] = ref(part, lambda _: forget(number, None)), copied


def copied_from(part: object) -> Copied | None:
    """What `note_copy` recorded, if anything."""
    return _copies[id(part)][1] if id(part) in _copies else None


def is_whole_map(thing: object) -> bool:
    """Whether it is a map or a project as it was read, in which nothing can change."""
    return id(thing) in _copies and _copies[id(thing)][1].is_whole
