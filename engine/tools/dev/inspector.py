"""The inspector: times, counts, colliders, events, and the entity under the mouse."""

import re
import reprlib
from collections import deque
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from itertools import groupby, islice
from time import perf_counter

from engine.core.rect import Point
from engine.core.world import World
from engine.features.drawing.sprite import Sprite
from engine.runtime.live.driver import Surface
from engine.runtime.simulation import Simulation
from engine.tools.dev.outlines import draw_outlines, entity_under
from engine.tools.overlay import ACCENT, DIM, LINE, PLAIN, Line, Overlay, height_of, wrapped

_ROWS = 6
_WIDTH = 132
_AVERAGED = 30


class Inspector:
    """Measures a simulation, which it never changes, and draws what it finds."""

    def __init__(self) -> None:
        self._frames: deque[float] = deque(maxlen=_AVERAGED)
        self._draws: deque[float] = deque(maxlen=_AVERAGED)
        self._ticks: deque[dict[str, float]] = deque(maxlen=_AVERAGED)
        self._mark = 0.0

    def begin_tick(self) -> None:
        """A tick is about to run."""
        self._ticks.append({})
        self._mark = perf_counter()

    def after_system(self, world: World, name: str) -> None:
        """The host's hook: a system and its events are done."""
        now, times = perf_counter(), self._ticks[-1]
        times[name], self._mark = times.get(name, 0) + now - self._mark, now

    def begin_drawing(self, frame_seconds: float) -> None:
        """The ticks of a frame have run, and the game is about to be drawn."""
        self._frames.append(frame_seconds)
        self._mark = perf_counter()

    def draw(
        self, overlay: Overlay, surface: Surface, sim: Simulation, mouse: Point, bottom: float
    ) -> None:
        """Draw it all, keeping panels above `bottom`."""
        self._draws.append(perf_counter() - self._mark)
        world, w = sim.world, surface.size[0]
        entity = entity_under(world, mouse)
        draw_outlines(overlay, surface, world, entity)
        rows, left = int(bottom // LINE) - 1, min(_WIDTH, w // 2)
        lines = [*self.times(), *_counts(world), *_events(world)][:rows]
        # The panels move out of the way of what the mouse points at.
        x = surface.game.x + mouse[0] * surface.game.w / world.size[0]
        if entity is None:
            overlay.panel(0, 0, left, lines)
            return
        wide = min(2 * _WIDTH, w // 2)
        details = list(islice(describe(world, entity, wide), rows))
        if x < w - wide:
            overlay.panel(w - wide, 0, wide, details)
            y = surface.game.y + mouse[1] * surface.game.h / world.size[1]
            if x > left or y > height_of(lines):
                overlay.panel(0, 0, left, lines)
        else:
            overlay.panel(0, 0, wide, details)

    def times(self) -> Iterator[Line]:
        """The frame's times and the slowest systems', in milliseconds, over the last 30."""
        systems: dict[str, float] = {}
        for times in self._ticks:
            for name, seconds in times.items():
                systems[name] = systems.get(name, 0) + seconds / len(self._ticks)
        frame, draw = (sum(kept) / max(len(kept), 1) for kept in (self._frames, self._draws))
        yield f"Frame, {1 / max(frame, 1e-3):.0f} fps", ACCENT, f"{frame * 1000:.1f} ms"
        yield "drawing", PLAIN, f"{draw * 1000:.2f}"
        yield "Tick", ACCENT, f"{sum(systems.values()) * 1000:.2f} ms"
        for name in sorted(systems, key=lambda name: -systems[name])[:_ROWS]:
            yield name, PLAIN, f"{systems[name] * 1000:.2f}"


def describe(world: World, entity: int, w: float) -> Iterator[Line]:
    """An entity's components. A Sprite's many fields are left out while at their defaults."""
    yield f"Entity {entity}", ACCENT
    for component in world.components(entity):
        if not is_dataclass(component):
            yield from wrapped(_brief(component), PLAIN, w)
            continue
        yield type(component).__name__, PLAIN
        values = [(field, getattr(component, field.name, None)) for field in fields(component)]
        shown = [
            f"{field.name}={_brief(value)}"
            for field, value in values
            if field.repr and not (type(component) is Sprite and value == field.default)
        ]
        if shown:
            yield from ((f"  {line[0]}", DIM) for line in wrapped("  ".join(shown), DIM, w - 8)[:6])


def _counts(world: World) -> Iterator[Line]:
    yield f"Entities in {world.scene}", ACCENT, str(world.count())
    counts = sorted((-len(ids), kind.__name__) for kind, ids in world._context.members.items())
    for count, name in counts[:_ROWS]:
        yield name, PLAIN, str(-count)


def _events(world: World) -> Iterator[Line]:
    yield "Events, newest first", ACCENT
    latest = islice(reversed(world._host.recent), 500)
    for _, run in islice(groupby(latest, type), _ROWS):
        newest, *others = run
        yield _brief(newest), PLAIN, f"x{len(others) + 1}" if others else ""


_short = reprlib.Repr()
_short.maxother = _short.maxstring = 60
_short.maxlevel = 2


def _brief(value: object) -> str:
    text = " ".join(_short.repr(value).split())
    return re.sub(r"(\.\d\d)\d+\b", r"\1", text)
