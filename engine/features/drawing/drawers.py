"""How each kind of component is drawn: by a function for each entity, or in bulk by a batcher."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

from engine.core.errors import BadType, HesperError
from engine.core.schedule import check_own
from engine.core.systems import check_callable, name_of
from engine.core.world import World
from engine.features.drawing.shapes import DrawList, draw_list

Drawer = Callable[[World, int, Any], object]
D = TypeVar("D", bound=Drawer)

DRAWERS: dict[type, Drawer | str] = {}
"""Each drawn kind's function, or its `Batcher` as "module:Class", which is loaded on first use."""


def draws(kind: type) -> Callable[[D], D]:
    """Have `function(world, entity, component)` draw each entity that has this component.

    It is called once a frame, to use `draw_rect` and its kin, and must change no state.
    """
    if not isinstance(kind, type):
        raise BadType("draws takes the class of a component: write @draws(Halo).")

    def register(function: D) -> D:
        check_callable(function, "What draws a component", ("world", "entity", "component"))
        check_own(kind, function, "Draw from a system")
        DRAWERS[kind] = function
        return function

    return register


class _NoChance:
    """Stands in for `world.random`, since the number of frames is no part of a game."""

    def __getattr__(self, name: str) -> NoReturn:
        raise HesperError(
            "Drawing can't use world.random, or no replay would match. "
            "Choose in a system and keep the result in the component."
        )


def frame_draw_list(world: World, kinds: Iterable[type[Any]]) -> DrawList:
    """The tick's shapes, then those of `on_draw`, then those of these kinds' functions."""
    shapes = draw_list(world)
    rows: list[Any] = [(*row, DRAWERS[kind]) for kind in kinds for row in world.query(kind)]
    if not (rows or world._schedule.drawing):
        return shapes
    kept = shapes.marks, shapes.extras, world.random
    drawn = DrawList()
    shapes.marks, shapes.extras = drawn.marks, drawn.extras = [*shapes.marks], [*shapes.extras]
    world.random = _NoChance()  # type: ignore[assignment]
    try:
        for system in world._schedule.drawing:
            _run_drawing(world, system)
        for entity, component, function in sorted(rows, key=lambda row: row[0]):
            function(world, entity, component)
    finally:
        shapes.marks, shapes.extras, world.random = kept
    return drawn


def _run_drawing(world: World, system: Callable[[World], object]) -> None:
    """Catch the commonest ways to change the state, which would only show as a broken replay."""
    context, bus = world._context, world._bus

    def counts() -> tuple[int, ...]:
        queued = len(bus.queue), bus.timers_set, len(world._commands)
        return context.next_id, len(world._entities), *queued

    with context:
        before = counts()
        system(world)
        if counts() != before:
            raise HesperError(
                f"{name_of(system)} changed the world, but on_draw is only for drawing. "
                "Spawn, despawn, emit and switch in a system given to add_systems."
            )
