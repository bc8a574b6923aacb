"""The system that works widgets. Games get the components from here, so that it is loaded too."""

from engine.core.forgotten import NEEDS_SYSTEM
from engine.core.schedule import drives
from engine.core.ticks import to_ticks
from engine.core.world import World
from engine.features.ui.buttons import Button, Caption, Progress
from engine.features.ui.dragging import Draggable
from engine.features.ui.focus import follow_keys, stops
from engine.features.ui.layout import Gui, Layout, Panel
from engine.features.ui.menu import Choice, Slider
from engine.features.ui.pointing import follow_pointer
from engine.features.ui.steering import Command, steer
from engine.features.ui.text_field import TextField
from engine.features.ui.tree import Tree, tree_of

__all__ = ["Button", "Caption", "Choice", "Gui", "Layout", "Panel", "Progress", "Slider", "run_gui"]

_KINDS = Button, Choice, Slider, Panel, Caption, Progress, Layout
_TOOLTIP_WAIT = to_ticks(0.4)

NEEDS_SYSTEM[Caption] = NEEDS_SYSTEM[Progress] = NEEDS_SYSTEM[Panel] = lambda part: bool(part.hint)
NEEDS_SYSTEM[Layout] = lambda layout: False


@drives(*_KINDS, phase="input", order=5, moves=False)
def run_gui(world: World) -> None:
    """Work the widgets from the input, and emit Clicked, Changed, Dropped and Entered."""
    gui = world._resources.get(Gui) or world.add_resource(Gui())
    if first := gui.steering.pointer is None:
        gui.pointing = gui.focus is None and world.input.mouse != (0, 0)
    if TextField in world._members and world.query(TextField, Layout):
        world._schedule.driven.add(TextField)
    command = steer(world, gui.steering, typing=gui.editing is not None)
    if not first and _is_idle(world, gui, command):
        return
    tree = tree_of(world)
    for orphan in tree.orphans:
        world.despawn(orphan)
    _forget_the_gone(world, gui, tree)
    follow_pointer(world, gui, tree, command)
    follow_keys(world, gui, tree, command)
    if gui.gesture == "carry" and gui.focus and not world.get(gui.dragged or 0, Draggable).step:
        # After any scrolling that the move caused.
        gui.point = tree_of(world).nodes[gui.focus].shown.center
    subject = gui.hovered if gui.pointing else gui.focus
    if subject != gui.explained:
        gui.explained, gui.explain_in = subject, _TOOLTIP_WAIT
    elif gui.explain_in:
        gui.explain_in -= 1


def _is_idle(world: World, gui: Gui, command: Command) -> bool:
    """Whether there is nothing to do, as for a HUD in a game that a bot or the keys play."""
    given = world.input
    in_hand = gui.focus or gui.editing or gui.pressed or gui.opened or gui.dragged or gui.explained
    if in_hand or gui.pointing or command.pointer_moved or given.wheel:
        return False
    if command.name or given.presses or given.controls:
        return False
    alive = world._entities
    return not [e for e, own in world.query(Layout) if own.parent and own.parent not in alive]


def _forget_the_gone(world: World, gui: Gui, tree: Tree) -> None:
    """Let go of widgets that have been despawned, hidden, disabled, or covered by a modal panel."""
    nodes = {node.entity: node for node in tree.reachable()} if tree.modal else tree.nodes

    def works(entity: int | None, kind: type) -> bool:
        node = nodes.get(entity or 0)
        return bool(node and getattr(node.widget, "enabled", True) and world.has(node.entity, kind))

    if gui.editing is not None and not (
        works(gui.editing, TextField) and nodes[gui.editing].enabled
    ):
        gui.editing = None
    if gui.opened is not None and not works(gui.opened, Choice):
        gui.opened = gui.pressed = None
    lost = gui.pressed is not None and gui.pressed not in nodes
    if lost or (gui.dragged is not None and not works(gui.dragged, Draggable)):
        gui.pressed, gui.dragged, gui.gesture = None, None, ""
    if gui.focus is not None and gui.focus not in nodes:
        gui.focus = next((node.entity for node in stops(tree)), None)
