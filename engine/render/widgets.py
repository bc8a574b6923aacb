"""Draws menus, dialogue boxes and text fields from their components."""

from engine.core.world import World
from engine.features.drawing.shapes import DrawList, draw_list
from engine.features.ui.dialogue import Dialogue, DialogueLayout
from engine.features.ui.menu import Menu
from engine.features.ui.menu_layout import MenuLayout
from engine.features.ui.text_field import TextField, draw_text_field
from engine.features.ui.widget import Widget, WidgetPainter

_KINDS: tuple[type[Widget], ...] = (Menu, Dialogue, TextField)


def with_widgets(world: World) -> DrawList:
    """The tick's shapes, followed by those of the world's widgets in spawn order."""
    shapes = draw_list(world)
    rows = [row for kind in _KINDS if world.count(kind) for row in world.query(kind)]
    if not rows:
        return shapes
    drawn = DrawList()
    drawn.marks, drawn.extras = [*shapes.marks], [*shapes.extras]
    for entity, widget in sorted(rows, key=lambda row: row[0]):
        painter = WidgetPainter(world, widget, drawn)
        painter.backdrop()
        if isinstance(widget, Menu):
            MenuLayout(painter, widget, painter.center_of(entity)).draw()
        elif isinstance(widget, Dialogue):
            DialogueLayout(painter, widget).draw(world.tick)
        elif isinstance(widget, TextField):
            draw_text_field(painter, widget, painter.center_of(entity))
        painter.finish()
    return drawn
