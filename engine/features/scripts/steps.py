"""The steps that a script is made of."""

from dataclasses import dataclass
from typing import Any

from engine.core.checks import check_class, check_instance
from engine.core.errors import BadValue
from engine.core.ticks import to_ticks
from engine.features.animation.interpolation import field_form
from engine.features.animation.tween import TweenPlan, plan_tween


@dataclass(frozen=True, slots=True)
class Wait:
    """A step that takes that many seconds, and one tick at least."""

    seconds: float

    def __post_init__(self) -> None:
        to_ticks(self.seconds)


@dataclass(frozen=True, slots=True)
class Emit:
    """A step that emits a copy of an event."""

    event: object
    channel: str | None = None

    def __post_init__(self) -> None:
        check_instance(self.event, "an event")


@dataclass(frozen=True, slots=True, init=False)
class WaitFor:
    """A step that lasts until an event of that type, with those field values, is delivered.

    With a channel, only events on that channel count.
    """

    kind: type
    channel: str | None
    matching: tuple[tuple[str, Any], ...]

    def __init__(self, kind: type, /, channel: str | None = None, **matching: Any) -> None:
        check_class(kind)
        for name in matching:
            field_form(kind, name)
        object.__setattr__(self, "kind", kind)
        object.__setattr__(self, "channel", channel)
        object.__setattr__(self, "matching", tuple(matching.items()))

    def is_met_by(self, event: object, channel: str | None) -> bool:
        """Whether this is the event that it waits for."""
        return (
            type(event) is self.kind
            and self.channel in (None, channel)
            and all(getattr(event, name) == value for name, value in self.matching)
        )


@dataclass(frozen=True, slots=True, init=False)
class Tween:
    """A step that does what `tween` does, to `entity` or else to the script's own entity.

    It lasts as long as the tween, even if that entity has gone; with `wait=False`, no time at all.
    """

    plan: TweenPlan
    entity: int | None
    ticks: int

    def __init__(
        self,
        kind: type,
        /,
        seconds: float,
        ease: str = "linear",
        *,
        entity: int | None = None,
        wait: bool = True,
        **options: Any,
    ) -> None:
        plan = plan_tween(kind, seconds, ease, **options)
        if wait and plan.length is None:
            raise BadValue("A script can't wait for a tween that never ends. Pass wait=False.")
        object.__setattr__(self, "plan", plan)
        object.__setattr__(self, "entity", entity)
        object.__setattr__(self, "ticks", plan.delay + (plan.length or 0) if wait else 0)


@dataclass(frozen=True, slots=True)
class Label:
    """A named place in a script."""

    name: str


@dataclass(frozen=True, slots=True)
class GoTo:
    """A step that jumps to a label: always, or that many times before it lets the script by."""

    label: str
    times: int | None = None

    def __post_init__(self) -> None:
        if self.times is not None and not (isinstance(self.times, int) and self.times >= 0):
            raise BadValue(f"GoTo can't jump {self.times!r} times. Give a whole number from 0 up.")


Step = Wait | Emit | WaitFor | Tween | Label | GoTo
