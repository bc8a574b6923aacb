"""Draws menus, dialogue boxes and text fields from their components."""

from engine.core.world import World
from engine.features.dialogue import Dialogue, DialogueLayout
from engine.features.menu import Menu
from engine.features.menu_layout import MenuLayout
from engine.features.shapes import Canvas, canvas_of
from engine.features.text_field import TextField, draw_text_field
from engine.features.widget import Sheet, Widget

_KINDS: tuple[type[Widget], ...] = (Menu, Dialogue, TextField)


def with_widgets(world: World) -> Canvas:
    """The tick's shapes, followed by those of the world's widgets in spawn order."""
    shapes = canvas_of(world)
    rows = [row for kind in _KINDS if world.count(kind) for row in world.query(kind)]
    if not rows:
        return shapes
    canvas = Canvas()
    canvas.marks, canvas.extras = [*shapes.marks], [*shapes.extras]
    for entity, widget in sorted(rows, key=lambda row: row[0]):
        sheet = Sheet(world, widget, canvas)
        sheet.backdrop()
        if isinstance(widget, Menu):
            MenuLayout(sheet, widget, sheet.center_of(entity)).draw()
        elif isinstance(widget, Dialogue):
            DialogueLayout(sheet, widget).draw(world.tick)
        elif isinstance(widget, TextField):
            draw_text_field(sheet, widget, sheet.center_of(entity))
        sheet.finish()
    return canvas
