"""What the mouse, or a finger, does to widgets."""

from engine.core.world import World
from engine.features.ui.brush import inset
from engine.features.ui.dragging import Draggable, drop
from engine.features.ui.layout import Gui
from engine.features.ui.node import WidgetNode
from engine.features.ui.panels import axis, scroll_to, scrollbar
from engine.features.ui.steering import Command, is_clicking
from engine.features.ui.tree import Tree, widget_at_pointer
from engine.features.ui.values import OptionList, change

_LINES_A_CLICK = 3


def follow_pointer(world: World, gui: Gui, tree: Tree, command: Command) -> None:
    """Hover, press, drag, let go and scroll."""
    given, clicking = world.input, is_clicking(world)
    gui.pointing |= command.pointer_moved or clicking or bool(given.wheel)
    top = widget_at_pointer(world, tree) if gui.pointing else None
    under = tree.nodes.get(top) if top else None
    gui.hovered = under.entity if under else None
    if gui.pressed is not None and "click" in given.releases:
        _release(world, gui, tree, under)
    if clicking:
        _press(world, gui, tree, under)
    if gui.pressed is not None:
        if "click" in given.down:
            _move(world, gui, tree)
        elif clicking:
            _release(world, gui, tree, under)
        else:
            # It came up while another scene was on top.
            gui.pressed, gui.dragged, gui.gesture = None, None, ""
    if gui.opened is not None:
        options = OptionList(world, gui, tree.nodes[gui.opened])
        options.scroll_to(options.first + command.wheel)
        pointed = options.index_at(given.mouse)
        if pointed is not None and (command.pointer_moved or command.wheel or clicking):
            gui.option = pointed
    elif given.wheel and under and (panel := under.scroller()):
        scroll_to(panel, panel.scroll - given.wheel * _LINES_A_CLICK * panel.style.line)


def _press(world: World, gui: Gui, tree: Tree, under: WidgetNode | None) -> None:
    mouse = world.input.mouse
    gui.focus, gui.dragged, gui.gesture, gui.explain_in = None, None, "", None
    gui.pressed, gui.origin = under.entity if under else None, mouse
    if gui.editing != gui.pressed:
        gui.editing = None
    if under is None:
        return
    if gui.opened is not None:
        gui.scrolled_from = gui.first_option
        return
    for panel in under.lineage():
        if panel.overflow and inset(scrollbar(panel)[0], -panel.style.pad / 2).contains(mouse):
            _, thumb = scrollbar(panel)
            gui.pressed, gui.gesture, gui.scrolled_from = panel.entity, "bar", panel.scroll
            if not inset(thumb, -panel.style.pad / 2).contains(mouse):
                gui.origin = thumb.center
            return
    if under.enabled and under.behaviour.hold(world, gui, under, True):
        gui.gesture = "hold"
    # A finger can't hover, so a long press shows the tooltip.
    gui.explained = None


def _move(world: World, gui: Gui, tree: Tree) -> None:
    node, mouse = tree.nodes[gui.pressed or 0], world.input.mouse
    moved = mouse[0] - gui.origin[0], mouse[1] - gui.origin[1]
    if not gui.gesture and max(map(abs, moved)) > node.style.pad:
        panel = node.scroller()
        if gui.opened is not None:
            options = OptionList(world, gui, node)
            gui.gesture = "scroll" if options.count < len(options.options) else ""
        elif world.has(node.entity, Draggable) and getattr(node.widget, "enabled", True):
            gui.gesture, gui.dragged = "drag", node.entity
        elif panel and abs(moved[axis(panel)]) > node.style.pad:
            gui.gesture, gui.pressed, gui.scrolled_from = "scroll", panel.entity, panel.scroll
            node = panel
    if gui.gesture == "drag":
        gui.point = mouse
    elif gui.gesture == "hold" and node.enabled:
        node.behaviour.hold(world, gui, node, False)
    elif gui.gesture == "scroll" and gui.opened is not None:
        OptionList(world, gui, node).scroll_to(round(gui.scrolled_from - moved[1] / node.style.row))
    elif gui.gesture == "scroll" and node.overflow:
        scroll_to(node, gui.scrolled_from - moved[axis(node)])
    elif gui.gesture == "bar" and node.overflow:
        (track, thumb), way = scrollbar(node), axis(node)
        travel = max(track[2 + way] - thumb[2 + way], 1)
        scroll_to(node, gui.scrolled_from + moved[way] * node.overflow / travel)


def _release(world: World, gui: Gui, tree: Tree, under: WidgetNode | None) -> None:
    _move(world, gui, tree)
    node = tree.nodes[gui.pressed or 0]
    if gui.gesture == "drag":
        drop(world, gui, tree)
    elif not gui.gesture and gui.opened is not None:
        index, gui.opened = OptionList(world, gui, node).index_at(world.input.mouse), None
        if index is not None:
            change(world, node, node.widget.options[index])
    elif not gui.gesture and under is node and node.enabled:
        node.behaviour.activate(world, gui, node)
    gui.pressed, gui.gesture, gui.explain_in = None, "", None
    if not is_clicking(world):
        tree.click = world.input, world.tick, node.entity
    gui.explained = gui.hovered
