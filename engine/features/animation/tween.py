"""Tweens: fields of components that change smoothly over time."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import inf, isfinite
from types import MemberDescriptorType
from typing import Any

from engine.core.checks import check_class, check_instance
from engine.core.errors import BadType, BadValue
from engine.core.frozen import quick_maker
from engine.core.schedule import drives
from engine.core.ticks import to_ticks
from engine.core.world import World
from engine.features.animation.easing import EASINGS, eased
from engine.features.animation.interpolation import Span, field_form, span
from engine.features.motion.position import Still

_PLAIN = frozenset({int, float})


@dataclass(frozen=True, slots=True)
class TweenPlan:
    """What a tween is to do, with its times in ticks."""

    kind: type
    ends: tuple[tuple[str, Any], ...]
    ticks: int
    ease: str
    delay: int
    yoyo: bool
    length: int | None
    """The ticks of all its plays together, or None if it never ends."""
    event: object
    channel: str | None
    despawn: bool


_new_plan = quick_maker(TweenPlan)


@dataclass(slots=True)
class Tweening:
    """One tween in progress."""

    plan: TweenPlan
    elapsed: int
    """Negative during the delay."""
    spans: dict[str, Span] = field(default_factory=dict)
    homeward: dict[str, Span] | None = None
    """For a yoyo that cut another short: its spans after the first leg, from where that rested."""


@dataclass(slots=True)
class Tweens:
    """The tweens on an entity. `tween` adds it, and it goes when the last one ends."""

    running: list[Tweening] = field(default_factory=list)


def plan_tween(
    kind: type,
    /,
    seconds: float,
    ease: str = "linear",
    *,
    delay: float = 0,
    repeat: float = 0,
    yoyo: bool = False,
    event: object = None,
    channel: str | None = None,
    despawn: bool = False,
    to: Mapping[str, Any] | None = None,
    **ends: Any,
) -> TweenPlan:
    """Check all of a tween that can be checked without its entity. See `tween`."""
    if type(kind) is not type:
        check_class(kind)
    if not hasattr(kind, "__dataclass_fields__"):
        raise BadType(f"{kind.__name__} has no fields to tween. Pass a dataclass, like Position.")
    if to:
        ends.update(to)
    if not ends:
        raise BadValue("The tween changes nothing. Name a field and its end value, like x=100.")
    for name in ends:
        field_form(kind, name)
    if ease not in EASINGS:
        eased(ease, 0)
    if isinstance(repeat, bool) or not (repeat == inf or (repeat >= 0 and repeat % 1 == 0)):
        raise BadValue(f"A tween can't repeat {repeat!r} times. Give a whole number, or math.inf.")
    if event is not None:
        check_instance(event, "an event")
    ticks, wait = to_ticks(seconds), to_ticks(delay) if delay else 0
    length = None if repeat == inf else ticks * (int(repeat) + 1) * (2 if yoyo else 1)
    pairs = tuple(ends.items())
    return _new_plan(kind, pairs, ticks, ease, wait, yoyo, length, event, channel, despawn)


def tween(
    world: World, entity: int, kind: type, /, seconds: float, ease: str = "linear", **options: Any
) -> None:
    """Take fields of a component to new values: `tween(world, e, Position, 0.3, "out", x=100)`.

    It starts after `delay` seconds, from the values of that moment, and takes those fields over
    from older tweens. With `yoyo` each play goes there and back. `repeat` is the number of further
    plays, or math.inf. At the end it emits `event` on `channel`, and with `despawn` the entity
    goes. A field that shares its name with an option goes in a dict: `to={"delay": 2}`.
    """
    start_tween(world, entity, plan_tween(kind, seconds, ease, **options))


def start_tween(world: World, entity: int, plan: TweenPlan) -> None:
    """Set a planned tween going on an entity."""
    component: Any = world.get(entity, plan.kind)
    for name, end in plan.ends:
        start = getattr(component, name)
        is_plain = type(start) in _PLAIN and type(end) in _PLAIN and isfinite(start + end)
        if not (is_plain and _takes_any_number(plan.kind, name)):
            # Writing to a copy lets the component refuse an end value now, rather than mid-tween.
            ends = {name: way.end for name, way in _spans(plan, component).items()}
            _written(copy(component), ends)
            break
    tweening = Tweening(plan, -plan.delay, {})
    if tweens := world.find(entity, Tweens):
        tweens.running.append(tweening)
    else:
        world.add(entity, Tweens([tweening]))


@lru_cache(maxsize=1024)
def _takes_any_number(kind: Any, name: str) -> bool:
    """Whether writing a number to the field runs no code that could refuse it."""
    is_property = hasattr(type(slot := getattr(kind, name, None)), "__set__")
    is_guarded = is_property and not isinstance(slot, MemberDescriptorType)
    return kind.__setattr__ is object.__setattr__ and not (is_guarded or field_form(kind, name)[1])


def stop_tweens(world: World, entity: int, kind: type | None = None) -> None:
    """Drop an entity's tweens, or those on one component, where they are and with no event."""
    if tweens := world.find(entity, Tweens):
        tweens.running = [t for t in tweens.running if kind not in (None, t.plan.kind)]
        if not tweens.running:
            world.remove(entity, Tweens)


@drives(Tweens, phase="update", order=30)
def run_tweens(world: World) -> None:
    """Advance every tween by a tick. One whose component has gone is dropped."""
    for entity, tweens in world.query(Tweens):
        ended = False
        under_way: list[Tweening] | None = None
        for tweening in tweens.running:
            tweening.elapsed += 1
            if tweening.elapsed == 1:
                # A field has one tween under way at most, so these are few however many wait.
                under_way = [t for t in under_way or tweens.running if t.spans]
                _begin(world, entity, tweening, under_way)
                under_way.append(tweening)
        for tweening in tweens.running:
            if tweening.elapsed > 0:
                _apply(world, entity, tweening)
                ended = ended or not tweening.spans
        if ended and world.alive(entity):
            tweens.running = [t for t in tweens.running if t.spans or t.elapsed <= 0]
            if not tweens.running:
                world.remove(entity, Tweens)


def _spans(plan: TweenPlan, component: object) -> dict[str, Span]:
    return {name: span(plan.kind, name, getattr(component, name), end) for name, end in plan.ends}


def _begin(world: World, entity: int, tweening: Tweening, under_way: list[Tweening]) -> None:
    component: Any = world.find(entity, tweening.plan.kind)
    if component is not None:
        spans = _spans(tweening.plan, component)
        for other in under_way:
            if other.plan.kind is tweening.plan.kind:
                if other.plan.yoyo and tweening.plan.yoyo:
                    _take_over_rests(tweening, other, spans)
                other.spans = {name: way for name, way in other.spans.items() if name not in spans}
        tweening.spans = spans


def _take_over_rests(new: Tweening, old: Tweening, spans: dict[str, Span]) -> None:
    for name, way in spans.items():
        if name in old.spans:
            rest = (old.homeward or {}).get(name, old.spans[name]).start
            new.homeward = (new.homeward or {}) | {name: span(new.plan.kind, name, rest, way.end)}


def _apply(world: World, entity: int, tweening: Tweening) -> None:
    """Write the tween's values, and empty its spans if it is over."""
    plan, spans = tweening.plan, tweening.spans
    component: Any = world.find(entity, plan.kind)
    if component is None or not spans:
        spans.clear()
        return
    leg, tick = divmod(tweening.elapsed - 1, plan.ticks)
    tick = plan.ticks - tick - 1 if plan.yoyo and leg % 2 else tick + 1
    t = tick / plan.ticks
    share = EASINGS[plan.ease](t) if 0 < t < 1 else t
    ways = spans
    if leg and tweening.homeward:
        ways = {name: tweening.homeward.get(name, way) for name, way in spans.items()}
    try:
        changed = _written(component, {name: way.at(share) for name, way in ways.items()})
    except BadValue:
        # An easing that overshoots may pass a limit, such as a scale of 0: it waits at the end.
        share = min(max(share, 0), 1)
        changed = _written(component, {name: way.at(share) for name, way in ways.items()})
    if changed is not component or world.has(entity, Still):
        world.add(entity, changed)
    if tweening.elapsed == plan.length:
        spans.clear()
        if plan.event is not None:
            world.emit(plan.event, plan.channel)
        if plan.despawn:
            world.despawn(entity)


def _written(component: Any, values: dict[str, Any]) -> Any:
    """The component with those values: itself, or a new one if it is frozen."""
    if component.__dataclass_params__.frozen:
        return replace(component, **values)
    for name, value in values.items():
        setattr(component, name, value)
    return component
