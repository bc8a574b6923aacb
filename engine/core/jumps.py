"""What jumped rather than travelled, so that drawing doesn't smear it across the gap.

This is no part of a game's state. It is global because a Position doesn't know its world.
"""

_this_tick: dict[int, object] = {}
_last_tick: dict[int, object] = {}


def note_jump(thing: object) -> None:
    """Record that a position or camera has just jumped."""
    _this_tick[id(thing)] = thing


def recent_jumps() -> set[int]:
    """The `id` of everything that jumped during the last tick or since."""
    return _this_tick.keys() | _last_tick.keys()


def is_jumping(thing: object) -> bool:
    """Whether it has jumped during the tick that is running."""
    return id(thing) in _this_tick


def end_tick() -> None:
    """Forget the jumps that can't be drawn any more."""
    global _this_tick, _last_tick
    if _this_tick or _last_tick:
        _this_tick, _last_tick = {}, _this_tick
