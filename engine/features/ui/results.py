"""The end of a round: keeping the best score, and the menu that shows the result."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeVar

from engine.core.commands import Leaving
from engine.core.errors import BadType, NotFound, choices
from engine.core.message import tr
from engine.core.systems import check_callable
from engine.core.world import World
from engine.features.ui.menu import Item, Menu
from engine.features.ui.menu_control import run_menus
from engine.features.ui.widget import Theme

Score = TypeVar("Score", bound=float)

_GAME_OVER = tr("Game over")


@dataclass(frozen=True, slots=True)
class ResultShown:
    """The result menu has been up for long enough to take input."""

    menu: int


def keep_record(
    world: World,
    kind: type,
    field: str,
    score: Callable[[World], Score],
    *,
    key: Hashable = None,
    on: Iterable[type] = (),
) -> Score:
    """In a scene: store `score(world)` as the scene ends, if it beats the record.

    The record is a field of the stored dataclass `kind`; with `key`, an entry of the dict in that
    field. Events of the types in `on` store it sooner. This returns the record to beat.
    """
    check_callable(score, "A score", ("world",))
    stored: Any = world.stored(kind)
    names = [each.name for each in fields(stored)] if is_dataclass(stored) else []
    if field not in names:
        raise NotFound(f"{kind.__name__} has no field {field!r}. {choices(field, names)}")
    if isinstance(getattr(stored, field), dict) == (key is None):
        raise BadType(f"{kind.__name__}.{field} must be a number, or a dict if a key is given.")

    def record_in(stored: Any) -> Any:
        return getattr(stored, field) if key is None else getattr(stored, field).get(key, 0)

    def store_if_beaten(world: World, event: object) -> None:
        points, copy = score(world), world.stored(kind)  # type: ignore[var-annotated]
        if points > record_in(copy):
            best = points if key is None else getattr(copy, field) | {key: points}
            # The dataclass may be frozen, but nothing else has this copy.
            object.__setattr__(copy, field, best)
            world.store(copy)

    for event in (Leaving, *on):
        world.on(event, store_if_beaten)
    return record_in(stored)  # type: ignore[no-any-return]


def result_menu(
    world: World,
    score: float,
    record: float,
    *items: str,
    title: str = _GAME_OVER,
    theme: Theme | None = None,
    wait: float = 0.7,
) -> int:
    """In an overlay scene: dim the screen, show the score against the old record, offer `items`.

    It takes no input for `wait` seconds, so that a player who is still firing sees it. The game
    handles `Chosen` and `Cancelled`. This adds the system `run_menus`, and returns the menu.
    """
    verdict = tr("A new high score!") if score > record else tr("Best {record}", record=record)
    hint = tr("{score} points", score=score) + "\n" + verdict
    lines = [Item(label, hint=hint) for label in items]
    menu = world.spawn(Menu([*lines], title, theme=theme, dim=True, active=not wait))
    if wait:
        world.after(wait, ResultShown(menu))
    world.on(ResultShown, _take_input)
    world.add_systems(run_menus)
    return menu


def _take_input(world: World, event: ResultShown) -> None:
    if world.alive(event.menu):
        world.get(event.menu, Menu).active = True
