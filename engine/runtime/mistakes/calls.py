"""The calls that an exception passed through, and whose code each one ran."""

import sys
from traceback import walk_tb
from types import FrameType

_PLUMBING = frozenset(("engine", "pyglet", "typer", "click", "lazy_loader"))


def frames_of(error: BaseException) -> list[FrameType]:
    """The calls, from the one that caught the error to the one that raised it."""
    return [frame for frame, _ in walk_tb(error.__traceback__)]


def is_plumbing(frame: FrameType) -> bool:
    """Whether it is the engine's code, or that of a library through which the engine runs games."""
    return _package_of(frame) in _PLUMBING


def is_games(frame: FrameType) -> bool:
    """Whether it is the game's own code, or that of a library of the game's."""
    return not (
        is_plumbing(frame)
        or _package_of(frame) in sys.stdlib_module_names
        # What a dataclass generates has its class's module, but no line to show.
        or frame.f_code.co_qualname.startswith("__create_fn__")
    )


def last_of_games(frames: list[FrameType]) -> int | None:
    """The index of the innermost of the game's calls, if there is one."""
    return next((i for i in reversed(range(len(frames))) if is_games(frames[i])), None)


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
