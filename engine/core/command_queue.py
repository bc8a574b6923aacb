"""The half of a World that asks the game around it for things: scenes, sound and storage."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import is_dataclass, replace
from functools import wraps
from math import ceil
from typing import Any, TypeVar, cast

from engine.core import commands
from engine.core.checks import check_class, check_instance, number
from engine.core.commands import Command, Host
from engine.core.errors import BadType, BadValue, NotFound
from engine.core.slots import Ledger, Slot, replaced
from engine.core.sounds import SoundRequests
from engine.core.systems import check_callable
from engine.core.ticks import to_ticks

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Scene = Callable[[Any], object]

SLOT_NAME = re.compile(r"[a-z0-9_-]{1,40}")


Answers = dict[tuple[Any, ...], list[Any]]
"""What each call about the player's files gave, each time that it was made."""


def _remembered(ask: F) -> F:
    """A scene that runs again, to be loaded, gets the answers that it had the first time."""

    @wraps(ask)
    def answer(self: "CommandQueue", *arguments: Any, **named: Any) -> Any:
        fresh = ask(self, *arguments, **named)
        if self._asking is None:
            return fresh
        told, before = self._asking
        call = ask.__name__, *arguments, *named.values()
        answers, earlier = told.setdefault(call, []), before.get(call, ())
        answers.append(earlier[len(answers)] if len(answers) < len(earlier) else fresh)
        return deepcopy(answers[-1])

    return cast(F, answer)


class CommandQueue(SoundRequests):
    """Commands are data, carried out in order at the end of the tick. See `World`."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._asking: tuple[Answers, Answers] | None = None
        """While the scene runs: the answers that it gets, and those that it must get."""
        self._commands: list[Command] = []
        self._loops = {}

    def add_resource(self, resource: T) -> T:
        """Keep one value for the whole world."""
        raise NotImplementedError

    def switch(self, scene: Scene, *resources: object, fade: float = 0) -> None:
        """Replace all scenes with a new one, which gets copies of the resources.

        With `fade`, the picture goes through black over that many seconds.
        """
        if float in map(type, resources):
            raise BadType("A number can't be a resource. For a fade, write fade=seconds.")
        self._enter(scene, resources, overlay=False, fade_ticks=to_ticks(fade) if fade else 0)

    def push(self, scene: Scene, *resources: object) -> None:
        """Pause this scene, and run another one over it with copies of the resources."""
        self._enter(scene, resources, overlay=True, fade_ticks=0)

    def pop(self, event: object = None) -> None:
        """End this scene. The one below gets a copy of the event; if none is, the game ends."""
        if event is not None:
            check_instance(event, "an event")
        self._commands.append(commands.Pop(deepcopy(event)))

    def keep_history(self, seconds: float = 10, megabytes: float = 32) -> None:
        """Remember that much of this scene's past, in about that much memory, for `rewind`."""
        if not 0 < number(megabytes, "The memory for a history") < 1e6:
            raise BadValue(f"A history can't have {megabytes!r} megabytes. Give more than 0.")
        self.add_resource(commands.KeptHistory(to_ticks(seconds), ceil(megabytes * 2**20)))

    def rewind(self, seconds: float, event: object = None) -> None:
        """Undo this tick, and that much of the player's time before it, as far as history goes.

        The scene that keeps the history then gets a copy of the event, and any over it are gone.
        """
        if event is not None:
            check_instance(event, "an event")
        self._commands.append(commands.Rewind(to_ticks(seconds) if seconds else 0, deepcopy(event)))

    def quit(self) -> None:
        """End the game."""
        self._commands.append(commands.Quit())

    @_remembered
    def stored(self, kind: type[T], slot: str | None = None) -> T:
        """A copy of the value of that type that was last stored, in any run, or else `kind()`."""
        check_class(kind)
        host = self._host
        if slot is None:
            value = host.stored.get(kind)
            host.unread.discard((kind, ""))
        else:
            value = host.ledger.values.get((kind, _checked(slot)))
        if value is not None:
            return deepcopy(value)  # type: ignore[no-any-return]
        try:
            return kind()
        except TypeError:
            raise BadType(
                f"No {kind.__name__} is stored yet, and it has no default. "
                "Give each of its fields a default value."
            ) from None

    def store(self, value: object, slot: str | None = None) -> None:
        """Keep a copy of a dataclass for later runs. `Saved` or `SaveFailed` follows.

        Each type has a place of its own, for a high score or settings, and any named slots.
        """
        check_instance(value, "a stored value")
        if not is_dataclass(value):
            raise BadType(f"store takes a dataclass, not {value!r}. Wrap the value in one.")
        host, kind = self._host, type(value)
        host.check_storable(value)
        if slot is not None:
            self._fill(kind, slot, deepcopy(value))
            return
        host.stored[kind] = deepcopy(value)
        self._commands.append(commands.Store(kind, informed=(kind, "") not in host.unread))

    def delete_stored(self, kind: type, slot: str) -> None:
        """Empty a named slot of that type's."""
        check_class(kind)
        self._fill(kind, slot, None)

    @_remembered
    def slots(self, kind: type | None = None) -> list[Slot]:
        """The slots that hold a save, or a stored value of that type, with the newest first."""
        ledger = self._host.ledger
        if kind is None:
            names = set(self._host.saves)
        else:
            check_class(kind)
            names = {slot for held, slot in ledger.values if held is kind}
        dated = [slot for held, slot in reversed(ledger.times) if held is kind and slot in names]
        latest = max(ledger.times.values(), default=ledger.began)
        ordered = [*sorted(names.difference(dated)), *dated]
        return [Slot(name, ledger.times.get((kind, name), latest)) for name in ordered]

    def save(self, slot: str = "save") -> None:
        """Save the whole game at the end of this tick, after the commands made before this one.

        So in a pause menu, `pop()` and then `save()` saves the game without the menu.
        `Saved` or `SaveFailed` follows on a later tick.
        """
        self._commands.append(commands.Save(_checked(slot)))

    def load(self, slot: str = "save") -> None:
        """Replace the whole game with a saved one. Scores and settings stay as they are."""
        if not self.has_save(slot):
            raise NotFound(f"There is no save {slot!r}. Check world.has_save first.")
        self._commands.append(commands.Load(slot))

    @_remembered
    def has_save(self, slot: str = "save") -> bool:
        """Whether the slot holds a save that this game can open."""
        return _checked(slot) in self._host.saves

    def delete_save(self, slot: str = "save") -> None:
        """Empty a slot."""
        self._commands.append(commands.DeleteSave(_checked(slot)))

    def _fill(self, kind: type, slot: str, value: object) -> None:
        key, ledger = (kind, _checked(slot)), self._host.ledger
        self._host.stored[Ledger] = replace(ledger, values=replaced(ledger.values, key, value))
        self._commands.append(commands.Store(kind, slot, False, ledger.values.get(key)))

    def _enter(
        self, scene: Scene, resources: tuple[object, ...], overlay: bool, fade_ticks: int
    ) -> None:
        check_callable(scene, "A scene", ("world",))
        for resource in resources:
            check_instance(resource, "a resource")
        self._commands.append(commands.Enter(scene, deepcopy(resources), overlay, fade_ticks))


def _checked(slot: str) -> str:
    if not isinstance(slot, str) or not SLOT_NAME.fullmatch(slot):
        raise BadValue(f"{slot!r} can't name a slot. Use up to 40 of a-z, 0-9, - and _.")
    return slot
