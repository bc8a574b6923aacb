"""One step of a world that isn't at its usual speed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from engine.core import commands
from engine.core.draw_list import DrawList, draw_list
from engine.core.input import Input
from engine.core.pace import WHOLE, Pace, Stride, is_real_time
from engine.core.schedule import standard_systems
from engine.core.systems import System, as_system, name_of

_IDLE = Input()
_MOST_WAITING = 32
_MOST_TEXT = 1000
_INTERRUPTIONS = (commands.Enter, commands.Pop, commands.Quit, commands.Load, commands.Save)


def paced_step(world: Any, pace: Pace) -> None:
    """Run the ticks that are due, and then the real-time systems."""
    given, stride = world.input, world.cache(Stride)
    if pace.scale == 1 and not (pace.stopped or pace.waiting or _missed(pace)):
        del world._resources[Pace]
        world._tick()
        return
    _hold(pace, given)
    try:
        stride.rate = 0.0 if pace.stopped else pace.scale
        pace.stopped -= bool(pace.stopped)
        if not pace.scale and not _has_own_real_time(world):
            _hear_at_full_stop(world, pace, given)
        elif stride.rate:
            _run_due_ticks(world, pace, stride, given)
    finally:
        world.input = given
    _run_real_time(world)


def _hold(pace: Pace, given: Input) -> None:
    """Keep what is new in the input. As ever, what follows a press waits for the tick after."""
    if not any(map(_is_news, (given, *given.others))):
        return
    new, waiting = given.with_actions(None), pace.waiting
    if waiting:
        last = waiting[-1]
        follows = any(
            action in before.presses
            for before, after in _seat_by_seat(last, new)
            for action in after.presses + after.releases
        )
        if not (follows and pace.scale and len(waiting) < _MOST_WAITING):
            waiting, new = waiting[:-1], _for_each_seat(_merged, last, new)
    pace.waiting = (*waiting, new)


def _is_news(given: Input) -> bool:
    return bool(given.presses or given.releases or given.wheel or given.text or given.controls)


def _seat_by_seat(one: Input, other: Input) -> Iterator[tuple[Input, Input]]:
    idle = Input(actions=other.actions)
    return zip_longest((one, *one.others), (other, *other.others), fillvalue=idle)


def _for_each_seat(join: Callable[[Input, Input], Input], one: Input, other: Input) -> Input:
    first, *others = (join(*pair) for pair in _seat_by_seat(one, other))
    return replace(first, others=tuple(others)) if others else first


def _merged(old: Input, new: Input) -> Input:
    return replace(
        new,
        presses=_joined(old.presses, new.presses),
        releases=_joined(old.releases, new.releases),
        mouse=old.mouse if old.presses and "click" not in new.presses else new.mouse,
        wheel=old.wheel + new.wheel,
        text=(old.text + new.text)[-_MOST_TEXT:],
        controls=(old.controls + new.controls)[-_MOST_WAITING:],
    )


def _joined(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(old + new))


def _next_input(pace: Pace, given: Input) -> Input:
    def brought_up_to_date(held: Input, now: Input) -> Input:
        down = tuple(sorted({*(held if pace.waiting else now).down, *held.presses}))
        mouse = held.mouse if held.presses else now.mouse
        return replace(
            held, down=down, partial=now.partial, mouse=mouse, actions=now.actions,
            presence=now.presence,
        )  # fmt: skip

    oldest, pace.waiting = pace.waiting[0] if pace.waiting else _IDLE, pace.waiting[1:]
    return _for_each_seat(brought_up_to_date, oldest, given)


def _missed(pace: Pace) -> Input | None:
    """The presses that the built-in systems have yet to see."""
    if not (pace.missed or pace.missed_by_others):
        return None
    others = tuple(Input(presses=presses) for presses in pace.missed_by_others)
    return Input(presses=pace.missed, others=others)


def _with_missed(missed: Input, seen: Input) -> Input:
    down = tuple(sorted({*seen.down, *missed.presses}))
    return replace(seen, down=down, presses=_joined(missed.presses, seen.presses))


def _run_due_ticks(world: Any, pace: Pace, stride: Stride, given: Input) -> None:
    scale, schedule, ticks, since = pace.scale, world._schedule, 0, 0
    pace.shown += round(scale * WHOLE)
    every_step = schedule.steps
    try:
        while pace.shown > WHOLE:
            pace.shown -= WHOLE
            world.input = _next_input(pace, given)
            missed, pace.missed, pace.missed_by_others = _missed(pace), (), ()
            schedule.steps = [
                (_in_game_time(system, missed), kinds or None)
                for system, kinds in every_step
                if not is_real_time(system)
            ]
            world._tick()
            ticks += 1
            # All of a step's ticks are drawn as one, so a jump in any of them counts.
            world._jumps.drawn_since = since = since or world._jumps.drawn_since
            stride.ticks = ticks
            is_interrupted = any(isinstance(each, _INTERRUPTIONS) for each in world._commands)
            if is_interrupted or pace.stopped or pace.scale != scale:
                break
    finally:
        schedule.steps, pace.shown = every_step, min(pace.shown, WHOLE)


def _in_game_time(system: System, missed: Input | None) -> System:
    if system is not standard_systems and not (missed and hasattr(system, "drives")):
        return system

    def run(world: Any) -> None:
        seen = world.input
        if missed:
            world.input = _for_each_seat(_with_missed, missed, seen)
        if system is standard_systems:
            world._run_standard(lambda each: not is_real_time(each))
        else:
            system(world)
        world.input = seen

    run.__name__, run.drives = name_of(system), ()  # type: ignore[attr-defined]
    return run


def _has_own_real_time(world: Any) -> bool:
    steps = world._schedule.steps
    return any(kinds is None and is_real_time(system) for system, kinds in steps)


def _hear_at_full_stop(world: Any, pace: Pace, given: Input) -> None:
    """Give new input to the scene's own systems, or else no key could ever end the stop."""
    if not pace.waiting:
        return
    world.input = _next_input(pace, given)
    missed = _for_each_seat(_with_missed, _missed(pace) or _IDLE, world.input)
    pace.missed, pace.missed_by_others = missed.presses, tuple(o.presses for o in missed.others)
    own: list[Callable[[Any], object]] = [
        system for system, kinds in world._schedule.steps if kinds is None
    ]
    world._caches.pop(DrawList, None)
    vars(world)["dt"] = 0.0
    try:
        for system in (*own, *map(as_system, world._context.processors)):
            world._run(system)
    finally:
        del vars(world)["dt"]


def _run_real_time(world: Any) -> None:
    draw_list(world).drop_fleeting()
    if world._bus.queue:
        world._finish("timers")
    for system, _ in world._schedule.steps:
        if system is standard_systems:
            world._run_standard(is_real_time)
        elif is_real_time(system):
            world._run(system)
