"""An exception as its game's author needs to read it."""

import os
import sys
from traceback import StackSummary, extract_tb, format_exception, format_exception_only

from engine.core.errors import HesperError, NoDisplay
from engine.runtime.mistakes.calls import frames_of, is_games, is_plumbing, last_of_games
from engine.runtime.mistakes.cures import cure_for

_MOST_CALLERS = 20


def report(error: BaseException) -> str:
    """What to print: one line for the engine's own errors, and otherwise a traceback."""
    return placed_message(error) if isinstance(error, HesperError) else short_traceback(error)[:-1]


def print_uncaught(error: BaseException) -> None:
    """Tell of an exception that ends a script. One that the engine has no part in is Python's."""
    if isinstance(error, Exception) and (
        cure_for(error) or any(map(is_plumbing, frames_of(error)))
    ):
        print(report(error), file=sys.stderr)
    else:
        sys.__excepthook__(type(error), error, error.__traceback__)


def placed_message(error: HesperError) -> str:
    """The message, after the line of the game's code that made the mistake, if there is one."""
    last = last_of_games(frames_of(error))
    if last is None or isinstance(error, NoDisplay):
        return str(error)
    place = extract_tb(error.__traceback__)[last]
    return f"{place.filename}:{place.lineno}: {error}"


def short_traceback(error: BaseException) -> str:
    """The game's calls, the line that failed and the cure; for the engine's fault, all calls."""
    frames, cure = frames_of(error), cure_for(error)
    last = last_of_games(frames)
    if isinstance(error, SyntaxError) and os.path.isfile(error.filename or ""):
        return "".join(format_exception_only(error))
    if last is None and cure:
        return f"{format_exception_only(error)[-1]}{cure} Look where the game sets it.\n"
    on_purpose = cure or isinstance(error, HesperError)
    if last is None or (not on_purpose and any(map(is_plumbing, frames[last:]))):
        return _whole(error)
    if not on_purpose and _has_more_to_tell(error):
        return _whole(error)

    places = extract_tb(error.__traceback__)
    callers = [
        place for place, frame in zip(places[:last], frames, strict=False) if is_games(frame)
    ]
    lines = ["Traceback (most recent call last):\n"]
    lines += [f'  File "{c.filename}", line {c.lineno}, in {c.name}\n' for c in callers]
    lines[1:-_MOST_CALLERS] = ["  ...\n"] * (len(callers) > _MOST_CALLERS)
    lines += StackSummary.from_list([places[last]]).format()
    lines += format_exception_only(error)
    if isinstance(error, HesperError):
        lines[-1] = lines[-1].removeprefix(f"{type(error).__module__}.")
    if cure and not (cure.startswith("Did you mean") and "Did you mean" in lines[-1]):
        lines.append(f"{cure}\n")
    return "".join(lines)


def _has_more_to_tell(error: BaseException) -> bool:
    """Whether it is a group, or was raised while the game's own code handled another."""
    earlier = error.__cause__ or (not error.__suppress_context__ and error.__context__)
    was_handled = earlier and any(map(is_games, frames_of(earlier)))
    return bool(was_handled) or isinstance(error, BaseExceptionGroup)


def _whole(error: BaseException) -> str:
    """All that Python would print, from the first of the game's own calls."""
    if isinstance(error, HesperError):
        return f"{error}\n"
    step = error.__traceback__
    while step and not is_games(step.tb_frame):
        step = step.tb_next
    return "".join(format_exception(type(error), error, step or error.__traceback__))
