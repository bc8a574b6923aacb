"""Scripts as data, for cutscenes, waves and dialogue."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from numbers import Number
from typing import Any

from engine.core.errors import BadType, BadValue, NotFound, choices
from engine.core.events import OBSERVERS
from engine.core.schedule import drives
from engine.core.store.groups import Groups
from engine.core.ticks import to_ticks
from engine.core.world import World
from engine.features.animation.tween import start_tween
from engine.features.scripts.steps import Emit, GoTo, Label, Step, Tween, Wait, WaitFor

_MOST_STEPS_A_TICK = 100_000
_LOOP_CURE = "Put a Wait, WaitFor or Tween in the loop."
_PLAIN = frozenset({int, float, bool, str, type(None)})

_Wish = tuple[type, str | None, tuple[str, ...], tuple[Any, ...]]

# A Script doesn't know its world. This only says that some script has been sent to a label.
_next_go_to, _latest_go_to = count(1).__next__, 0


@dataclass(frozen=True, slots=True)
class ScriptEnded:
    """A script has run past its last step."""

    entity: int


@dataclass(slots=True, init=False)
class Script:
    """Steps, or lists of them, that `run_scripts` carries out in order."""

    steps: tuple[Step, ...]
    labels: dict[str, int]
    at: int
    """The index of the next step to carry out."""
    wait: int
    jumps: dict[int, int]
    """How often each counted GoTo has jumped since it last let the script by."""
    finished: bool

    def __init__(self, *steps: Step | Iterable[Step]) -> None:
        self.steps = tuple(_flattened(steps))
        self.labels = {}
        for at, step in enumerate(self.steps):
            if isinstance(step, Label) and self.labels.setdefault(step.name, at) != at:
                raise BadValue(f"The script has two labels {step.name!r}. Rename one.")
        for step in self.steps:
            if isinstance(step, GoTo):
                self._check_loop(step.label)
        self.at, self.wait, self.jumps, self.finished = 0, 0, {}, False

    def go_to(self, label: str) -> None:
        """Stop waiting and carry on from a label, even if the script has ended."""
        global _latest_go_to
        self.at, self.wait, self.jumps, self.finished = self._place_of(label), 0, {}, False
        _latest_go_to = _next_go_to()

    def _place_of(self, label: str) -> int:
        if label not in self.labels:
            raise NotFound(f"The script has no label {label!r}. {choices(label, self.labels)}")
        return self.labels[label]

    def _check_loop(self, label: str) -> None:
        at, passed = self._place_of(label), set()
        while at < len(self.steps):
            if at in passed:
                raise BadValue(f"The script loops from {label!r} without waiting. {_LOOP_CURE}")
            passed.add(at)
            match self.steps[at]:
                case GoTo(name, None):
                    at = self._place_of(name)
                case Label() | Emit() | Tween(ticks=0):
                    at += 1
                case _:
                    return


def _flattened(items: Iterable[Any]) -> Iterable[Step]:
    for item in items:
        if isinstance(item, Step):
            yield item
        elif isinstance(item, Iterable) and not isinstance(item, str | type):
            yield from _flattened(item)
        else:
            raise BadType(
                f"{item!r} is not a step. Use Wait, Emit, WaitFor, Tween, Label or GoTo, "
                "with brackets."
            )


@drives(Script, phase="update", order=10, moves=False)
def run_scripts(world: World) -> None:
    """Carry out each script's steps until it has to wait."""
    world._caches.pop(_Alert, None)
    for entity, script in world.query(Script):
        if script.wait > 1:
            script.wait -= 1
        elif not script.finished:
            script.wait = 0
            _carry_on(world, entity, script)


def _carry_on(world: World, entity: int, script: Script) -> None:
    for _ in range(_MOST_STEPS_A_TICK):
        if script.at >= len(script.steps):
            script.finished = True
            world.emit(ScriptEnded(entity))
            return
        step = script.steps[script.at]
        following = script.at + 1
        match step:
            case WaitFor():
                return
            case Wait():
                script.wait = to_ticks(step.seconds)
            case Emit():
                world.emit(deepcopy(step.event), step.channel)
            case Tween():
                target = entity if step.entity is None else step.entity
                if world.alive(target):
                    start_tween(world, target, step.plan)
                script.wait = step.ticks
            case GoTo(label, None):
                following = script.labels[label]
            case GoTo(label, int(times)):
                if (made := script.jumps.pop(script.at, 0)) < times:
                    script.jumps[script.at] = made + 1
                    following = script.labels[label]
        script.at = following
        if script.wait:
            return
    raise BadValue(f"The script of entity {entity} loops without waiting. {_LOOP_CURE}")


class _Hearers(Groups):
    """Scripts by what their WaitFors ask for: a type, a channel, and values for some fields."""

    def __init__(self, *view: Any) -> None:
        super().__init__(*view)
        self._forms: dict[type, set[tuple[str, ...]]] = {}
        """For each type of event, the lists of fields that are asked about."""

    def keys_of(self, component: Script) -> set[_Wish]:
        wishes = set()
        for step in component.steps:
            if isinstance(step, WaitFor):
                # Other values may change, or be equal without hashing alike.
                plain = {name: value for name, value in step.matching if type(value) in _PLAIN}
                wishes.add((step.kind, step.channel, tuple(plain), tuple(plain.values())))
                self._forms.setdefault(step.kind, set()).add(tuple(plain))
        return wishes

    def met_by(self, event: object, channel: str | None) -> list[_Wish]:
        """The keys of all the scripts that the event may let by."""
        kind, wishes = type(event), list[Any]()
        for names in self._forms.get(kind, ()):
            values = tuple([getattr(event, name, None) for name in names])
            if all(type(value) in _PLAIN or isinstance(value, Number) for value in values):
                wishes += {(kind, None, names, values), (kind, channel, names, values)}
            else:
                wishes += self.by_key
        return [wish for wish in wishes if wish in self.by_key and wish[0] is kind]


class _Alert(dict[_Wish, list[int]]):
    """Of each key's scripts, those that were at a WaitFor when it was last met.

    No other can come to one until scripts run, arrive or are sent to a label.
    """

    since: tuple[int, int] | None = None


def _awaited(script: Script) -> tuple[int, WaitFor] | None:
    steps, at = script.steps, script.at
    while at < len(steps) and isinstance(steps[at], Label):
        at += 1
    step = steps[at] if at < len(steps) and not script.wait else None
    return (at, step) if isinstance(step, WaitFor) else None


def _hear(world: World, event: object) -> None:
    """Let waiting scripts past an event as it is delivered, so that no snapshot can lose it."""
    if Script not in world._members:
        return
    hearers = world._groups(_Hearers, Script)
    if not (wishes := hearers.met_by(event, world.channel)):
        return
    alert, now = world.cache(_Alert), (hearers.arrivals, _latest_go_to)
    if alert.since != now:
        alert.clear()
        alert.since = now
    waiting: dict[int, tuple[Script, int, WaitFor]] = {}
    for wish in wishes:
        entities, alert[wish] = alert.get(wish, hearers.by_key[wish]), []
        for entity in entities:
            if (script := world.find(entity, Script)) and (found := _awaited(script)):
                waiting[entity] = script, *found
                alert[wish].append(entity)
    for script, at, step in waiting.values():
        if step.is_met_by(event, world.channel):
            script.at = at + 1


OBSERVERS.append(_hear)
