"""Works widgets by their labels, with the same input that a player's mouse gives."""

from collections.abc import Iterator

from engine.core.errors import NotFound, choices
from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.ui.dialogue import Dialogue, DialogueLayout
from engine.features.ui.gui import Gui
from engine.features.ui.menu import Menu
from engine.features.ui.menu_layout import MenuLayout
from engine.features.ui.panels import axis
from engine.features.ui.tree import tree_of, widget_at
from engine.features.ui.values import OptionList, words_for
from engine.features.ui.widget import WidgetPainter
from engine.runtime.simulation import Simulation

Target = str | int | Point
"""A label or id, a widget's entity, or a point on the screen."""

_MOST_SCROLLS = 10_000
_NAMES = ("id", "label", "title", "text")


def locate(world: World, target: Target) -> Point:
    """The middle of a widget, a menu's item or an open list's option, on the screen.

    Raises `NotFound` if nothing, or more than one thing, has that label or id, or if it is hidden.
    """
    if isinstance(target, tuple):
        return target
    entity, _, shown = _find(world, target)
    if not (shown.w and shown.h):
        raise NotFound(f"{target!r} is scrolled out of sight. click and drag scroll to it.")
    gui = world._resources.get(Gui)
    top = (gui and gui.opened) or widget_at(world, shown.center)
    if top != entity and not _is_inside(world, entity, top):
        raise NotFound(f"{target!r} is covered by the widget of entity {top}.")
    return shown.center


def click(sim: Simulation, target: Target) -> None:
    """Point at something, having scrolled to it if need be, and click. It takes a few ticks."""
    sim.point(*_reach(sim, target))
    sim.tap("click")
    sim.step(2)


def drag(sim: Simulation, start: Target, end: Target) -> None:
    """Press on one thing, move to another, and let go. It takes a few ticks."""
    sim.point(*_reach(sim, start))
    sim.hold("click")
    sim.step()
    sim.point(*locate(sim.world, end))
    sim.step()
    sim.release("click")
    sim.step()


def _is_inside(world: World, entity: int, top: int | None) -> bool:
    """Whether it is a caption, say, through which the pointer reaches its panel or the game."""
    node = tree_of(world).nodes.get(entity)
    return top is None or bool(node and any(above.entity == top for above in node.lineage()))


def _reach(sim: Simulation, target: Target) -> Point:
    if isinstance(target, tuple):
        return target
    gui = sim.world._resources.get(Gui)
    if sim.world.tick and (gui is None or gui.steering.pointer is None):
        # A menu that has just been spawned ignores its first tick's click.
        sim.step(any(menu.steering.pointer is None for _, menu in sim.world.query(Menu)))
    for _ in range(_MOST_SCROLLS):
        entity, whole, shown = _find(sim.world, target)
        if shown.w and shown.h:
            break
        view, way = _view_of(sim.world, entity)
        sim.point(*view.center)
        sim.scroll(1 if whole[way] < view[way] else -1)
        sim.step()
        if sim.world.has(entity, Menu) or sim.world.has(entity, Dialogue):
            continue
        if _find(sim.world, target)[1] == whole:
            break
    return locate(sim.world, target)


def _view_of(world: World, entity: int) -> tuple[Rect, int]:
    """The area to turn the wheel over, and which way it scrolls."""
    node, gui = tree_of(world).nodes.get(entity), world._resources.get(Gui)
    if node and gui and gui.opened == entity:
        return OptionList(world, gui, node).body, 1
    if node:
        panels = [above for above in node.lineage() if above.overflow and all(above.shown[2:])]
        return (panels[0].shown, axis(panels[0])) if panels else (node.rect, 1)
    layout = next(layout for each, layout in _menus(world) if each == entity)
    return layout.painter.on_screen(layout.body), 1


def _find(world: World, target: str | int) -> tuple[int, Rect, Rect]:
    everything = list(_everything(world))
    found = [
        row
        for row in everything
        if target in row[0] or (target == row[1] and row[0][-1:] != [None])
    ]
    working = [row for row in found if row[4]] or found
    if len(working) > 1:
        raise NotFound(f"{len(working)} widgets are called {target!r}. Give ids, or an entity.")
    if not working:
        names = [str(name) for row in everything for name in row[0] if name]
        raise NotFound(f"No widget {target!r} shows. {choices(str(target), names)}")
    return working[0][1:4]


def _everything(world: World) -> Iterator[tuple[list[str | None], int, Rect, Rect, bool]]:
    """Names, an entity, a rectangle and its visible part, and whether it can be worked."""
    tree, gui, hidden = tree_of(world), world._resources.get(Gui), Rect(0, 0, 0, 0)
    if gui and (node := tree.nodes.get(gui.opened)):
        options = OptionList(world, gui, node)
        for index, option in enumerate(options.options):
            row = options.row(index)
            shown = row if options.body.contains(row.center) else hidden
            yield [words_for(option), None], node.entity, row, shown, True
        return
    reachable = set(tree.reachable())
    for node in tree.nodes.values():
        names = [getattr(node.widget, name) for name in _NAMES if getattr(node.widget, name, "")]
        works = node.behaviour.interactive and node in reachable
        yield names, node.entity, node.rect, node.shown, works
    for entity, layout in _menus(world):
        for index, item in enumerate(layout.items):
            row = layout.painter.on_screen(layout.row(index))
            shown = row if layout.first <= index < layout.first + layout.count else hidden
            yield [item.key, item.label, None], entity, row, shown, True


def _menus(world: World) -> Iterator[tuple[int, MenuLayout]]:
    for entity, menu in world.query(Menu):
        painter = WidgetPainter(world, menu)
        yield entity, MenuLayout(painter, menu, painter.center_of(entity))
    for entity, dialogue in world.query(Dialogue):
        if dialogue.asking:
            box = DialogueLayout(WidgetPainter(world, dialogue), dialogue)
            yield entity, box.choices(dialogue.asking)
