"""What keys and gamepads do to widgets."""

from engine.core.rect import Rect
from engine.core.world import World
from engine.features.ui.dragging import Draggable, drop
from engine.features.ui.layout import Gui
from engine.features.ui.node import WidgetNode
from engine.features.ui.panels import scroll_to_show
from engine.features.ui.steering import STEPS, Command
from engine.features.ui.text_field import TextField, edit_in_place
from engine.features.ui.theme import play
from engine.features.ui.tree import Tree, dialogs, stacking
from engine.features.ui.values import OptionList, change
from engine.features.ui.widget import Cancelled


def follow_keys(world: World, gui: Gui, tree: Tree, command: Command) -> None:
    """Move the focus, and work the widget that has it."""
    given, name = world.input, "" if command.name == "click" else command.name
    tabbed = "tab" in given.controls
    if gui.editing is not None and not tabbed:
        if edit_in_place(world, gui, tree.nodes[gui.editing], command):
            return
    elif given.presses and gui.opened is None and gui.dragged is None:
        _press_shortcuts(world, gui, tree)
    if not (name or tabbed) or _dialog_has_keys(world, tree):
        return
    node = tree.nodes.get(gui.focus) if gui.focus else None
    if gui.opened is not None:
        _work_list(world, gui, tree.nodes[gui.opened], name)
    elif gui.dragged is not None:
        _carry(world, gui, tree, name)
    elif gui.pressed is not None:
        return
    elif tabbed:
        _tab(world, gui, tree, node, -1 if "shift" in given.modifiers else 1)
    elif name == "back" and tree.modal:
        world.emit(Cancelled(tree.modal.entity), tree.modal.channel)
    elif name in STEPS and node is None:
        give_focus(world, gui, next(iter(stops(tree)), None))
    elif name in STEPS and node and not (_works(node) and node.behaviour.step(world, node, name)):
        give_focus(world, gui, _neighbour(node, stops(tree), name))
    elif name == "confirm" and node and _works(node):
        if world.has(node.entity, Draggable):
            gui.dragged, gui.gesture, gui.point = node.entity, "carry", node.shown.center
        else:
            node.behaviour.activate(world, gui, node)


def _works(node: WidgetNode) -> bool:
    return node.enabled or not node.behaviour.interactive


def stops(tree: Tree) -> list[WidgetNode]:
    """The widgets that can take the focus. A panel that scrolls does, if nothing in it can."""
    nodes = [node for node in tree.reachable() if node.focusable]
    holders = {above for node in nodes if node.enabled for above in node.lineage()}
    return [node for node in nodes if node.enabled or (node.overflow and node not in holders)]


def give_focus(world: World, gui: Gui, node: WidgetNode | None) -> None:
    """Move the focus to a widget, if there is one, and scroll it into view."""
    if node is not None:
        gui.focus, gui.editing, gui.pointing = node.entity, None, False
        scroll_to_show(node)
        play(world, node.style.theme.move_sound)


def _dialog_has_keys(world: World, tree: Tree) -> bool:
    floor = tree.modal and stacking(tree.modal)
    return any(
        widget.active and not (floor and (widget.layer, entity) < floor)
        for entity, widget, _ in dialogs(world)
    )


def _press_shortcuts(world: World, gui: Gui, tree: Tree) -> None:
    for node in tree.reachable():
        action = getattr(node.widget, "action", None)
        if action and world.input.pressed(action) and node.enabled:
            node.behaviour.activate(world, gui, node)


def _tab(world: World, gui: Gui, tree: Tree, node: WidgetNode | None, way: int) -> None:
    if nodes := stops(tree):
        node = node or tree.nodes.get(gui.editing or 0)
        to = nodes[(nodes.index(node) + way if node in nodes else min(way, 0)) % len(nodes)]
        give_focus(world, gui, to)
        if isinstance(to.widget, TextField):
            gui.editing = to.entity


def _neighbour(node: WidgetNode, nodes: list[WidgetNode], way: str) -> WidgetNode | None:
    """The nearest widget that way. What is scrolled out of sight counts only in its own list."""
    along, sign, here = int(way in ("up", "down")), STEPS[way], node.rect
    home, best, least = node.scroller(), None, (2, 0.0)
    for other in nodes:
        there, together = other.rect, home is not None and other.scroller() is home
        ahead = (there.center[along] - here.center[along]) * sign
        passed = ahead >= min(here[2 + along], there[2 + along]) / 2 and ahead > 0
        if passed and (together or (other.shown.w and other.shown.h)):
            aside = abs(there.center[1 - along] - here.center[1 - along])
            cost = _apart(here, there, along) + 3 * _apart(here, there, 1 - along) + aside / 16
            if (not together, cost) < least:
                best, least = other, (not together, cost)
    return best


def _apart(a: Rect, b: Rect, axis: int) -> float:
    return max(a[axis] - b[axis] - b[2 + axis], b[axis] - a[axis] - a[2 + axis], 0)


def _work_list(world: World, gui: Gui, node: WidgetNode, name: str) -> None:
    options = OptionList(world, gui, node)
    if name in ("up", "down"):
        options.go_to(gui.option + STEPS[name])
    elif name not in STEPS:
        gui.opened = None
        if name == "confirm":
            change(world, node, options.options[min(gui.option, len(options.options) - 1)])


def _carry(world: World, gui: Gui, tree: Tree, name: str) -> None:
    node = tree.nodes[gui.dragged or 0]
    step = world.get(node.entity, Draggable).step
    if name == "back":
        gui.focus = node.entity if gui.gesture == "carry" else None
        gui.dragged, gui.pressed, gui.gesture = None, None, ""
    elif gui.gesture != "carry":
        return
    elif name == "confirm":
        # Put down where it was picked up, it is a click, as it is with the mouse.
        unmoved = gui.point == node.shown.center
        drop(world, gui, tree)
        if unmoved:
            node.behaviour.activate(world, gui, node)
    elif name in STEPS and step:
        point, along = [*gui.point], int(name in ("up", "down"))
        point[along] = min(max(point[along] + STEPS[name] * step, 0), world.size[along] - 1)
        gui.point = point[0], point[1]
    elif name in STEPS:
        give_focus(world, gui, _neighbour(tree.nodes.get(gui.focus or 0, node), stops(tree), name))
