"""Assertions on the events and sounds of a run."""

from collections import Counter
from typing import Any, TypeVar

from engine.assets.audio.sound import Sound
from engine.core.commands import SoundPlayed
from engine.core.errors import BadType, NotFound, choices
from engine.core.world import World
from engine.runtime.simulation import Simulation

T = TypeVar("T")
_MOST_SHOWN = 8


def assert_emitted(
    running: Simulation | World, kind: type[T], /, *, times: int | None = None, **fields: Any
) -> list[T]:
    """Check that an event of that type, with those field values, was emitted. Returns the matches.

    Once or more will do, unless `times` gives the exact number, which may be 0.
    """
    __tracebackhide__ = True
    events = running.events(kind)
    known = getattr(kind, "__dataclass_fields__", None)
    for name in fields:
        # Or else a misspelt field would pass with times=0.
        if known is not None and name not in known and not hasattr(kind, name):
            raise NotFound(f"{kind.__name__} has no field {name!r}. {choices(name, known)}")
    matches = [e for e in events if all(getattr(e, k) == value for k, value in fields.items())]
    if len(matches) == times or (matches and times is None):
        return matches
    wanted = ", ".join(f"{name}={value!r}" for name, value in fields.items())
    count = "at least 1" if times is None else times
    raise AssertionError(
        f"Expected {count} of {kind.__name__}({wanted}), but found {len(matches)}. "
        + (_latest(events) if events else _other_kinds(running))
    )


def assert_played(
    running: Simulation | World, sound: Sound, /, *, times: int | None = None, **fields: Any
) -> list[SoundPlayed]:
    """Check that a sound was played, as `assert_emitted` does. Its fields are play's options."""
    __tracebackhide__ = True
    if not isinstance(sound, Sound):
        raise BadType(f"assert_played takes a Sound, not {sound!r}. Import the game's own.")
    return assert_emitted(running, SoundPlayed, times=times, sound=sound, **fields)


def _latest(events: list[Any]) -> str:
    lines = [f"  {event!r}" for event in events[-_MOST_SHOWN:]]
    return "\n".join([f"The last {len(lines)} of {len(events)} of that type:", *lines])


def _other_kinds(running: Simulation | World) -> str:
    world = running.world if isinstance(running, Simulation) else running
    counts = Counter(type(event).__name__ for event in world._host.recent)
    others = ", ".join(f"{count} {name}" for name, count in counts.most_common(_MOST_SHOWN))
    return f"Other events: {others}." if others else "There were no events at all."
