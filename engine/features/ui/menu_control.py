"""The system that works menus."""

from engine.core.rect import Rect
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.ui.brush import Stroke
from engine.features.ui.menu import Changed, Choice, Chosen, Menu, Slider
from engine.features.ui.menu_layout import MenuLayout
from engine.features.ui.steering import STEPS, Command
from engine.features.ui.theme import play
from engine.features.ui.tree import Dialog, add_dialog
from engine.features.ui.widget import Cancelled, WidgetPainter, read_command

# Games get the component from here, so that a scene that forgets the system can be told.
__all__ = ["Menu", "run_menus"]


@drives(Menu, phase="input", order=10, moves=False)
def run_menus(world: World) -> None:
    """Work each active Menu from the input, and emit Chosen, Changed and Cancelled."""
    for entity, menu in world.query(Menu):
        menu.last_tick = world.tick
        command, painter = read_command(world, entity, menu), WidgetPainter(world, menu)
        layout = MenuLayout(painter, menu, painter.center_of(entity))
        if command.name == "back":
            world.emit(Cancelled(entity), menu.channel)
        elif event := operate(world, entity, layout, command):
            world.emit(event, menu.channel)


def operate(
    world: World, entity: int, layout: MenuLayout, command: Command
) -> Chosen | Changed | None:
    """Apply one tick's command to a menu, with its sounds, and return what came of it."""
    menu, theme = layout.menu, layout.painter.theme
    menu.items, menu.first_row = layout.items, layout.first
    if not any(item.enabled for item in layout.items):
        return None
    if menu.steering.holding != "click":
        menu.dragging = ""
    menu.selected = index = _selection(layout, command)
    item, event = layout.items[index], None
    used = command.name == "confirm" or (
        command.name == "click" and layout.index_at(layout.painter.pointer) == index
    )
    if isinstance(item, Choice | Slider):
        value = _new_value(layout, item, command, used)
        if value != item.value:
            item.value = value
            event = Changed(item.key, value, entity)
    elif used:
        play(world, theme.choose_sound)
        return Chosen(item.key, index, entity)
    if event or index != layout.cursor:
        play(world, theme.move_sound)
    return event


def _selection(layout: MenuLayout, command: Command) -> int:
    menu, pointer, bar = layout.menu, layout.painter.pointer, layout.scrollbar
    enabled = [index for index, item in enumerate(layout.items) if item.enabled]
    place = enabled.index(layout.cursor)
    if command.name == "click" and bar.contains(pointer):
        menu.dragging = "scrollbar"
    if menu.dragging == "scrollbar" and bar.h:
        place = int((pointer[1] - bar.y) / bar.h * len(enabled))
    elif command.name in ("up", "down"):
        place += STEPS[command.name]
        # A held key stops at the end of the list; a fresh press goes round.
        place = place if command.repeated else place % len(enabled)
    elif command.wheel:
        place += command.wheel
    elif (command.pointer_moved or command.name == "click") and not menu.dragging:
        pointed = layout.index_at(pointer)
        return layout.cursor if pointed is None else pointed
    return enabled[min(max(place, 0), len(enabled) - 1)]


def _new_value(layout: MenuLayout, item: Choice | Slider, command: Command, used: bool) -> object:
    menu, x = layout.menu, layout.painter.pointer[0]
    control = layout.control(menu.selected)
    share = (x - control.x) / max(control.w - 1, 1)
    clicked_on_control = used and command.name == "click" and x >= control.x - 3
    if command.name in ("left", "right"):
        return item.stepped(STEPS[command.name])
    if isinstance(item, Choice):
        return item.stepped(-1 if clicked_on_control and share < 0.3 else 1) if used else item.value
    if clicked_on_control:
        menu.dragging = "slider"
    if menu.dragging == "slider":
        return item.nearest(item.low + share * (item.high - item.low))
    return item.value


def _areas(world: World, entity: int, menu: Menu) -> list[Rect]:
    painter = WidgetPainter(world, menu)
    return [painter.on_screen(MenuLayout(painter, menu, painter.center_of(entity)).frame)]


def _draw(world: World, entity: int, menu: Menu) -> list[Stroke]:
    painter = WidgetPainter(world, menu)
    painter.backdrop()
    MenuLayout(painter, menu, painter.center_of(entity)).draw()
    return painter.brush.strokes


add_dialog(Menu, Dialog(_areas, _draw))
