"""Menus, dialogue and widgets, from their making through some use."""

from engine import (
    Button,
    Caption,
    Choice,
    Dialogue,
    Draggable,
    Game,
    Gui,
    Item,
    Layout,
    Menu,
    Panel,
    Position,
    Progress,
    Skin,
    Slider,
    TextField,
    Theme,
    keep_record,
    options_screen,
    pause_menu,
    result_menu,
    run_dialogues,
    run_gui,
    run_menus,
    run_text_fields,
)

from ..scenes import DOT, Mark, frames_of, spot
from ..timing import flat, linear


def used(fill, *systems, taps=("down", "action")):
    def scene(world):
        fill(world)
        world.add_systems(systems)

    def run():
        sim = Game("Sweep", scene).simulate()
        frame = frames_of(sim)
        for action in taps:
            frame()
            sim.tap(action)
        frame()
        return sim

    return run


@linear(10, once=True)
def menu(n):
    def items():
        return [it for i in range(n) for it in (Item(f"A{i}"), Choice(f"B{i}"), Slider(f"C{i}"))]

    return used(lambda world: world.spawn(Menu(items(), theme=Theme(scale=1))), run_menus)


@linear(10, once=True)
def ready_made_menus(n):
    labels = [f"Item {i}" for i in range(n)]

    def fill(world):
        record = keep_record(world, Mark, "value", lambda _: 1)
        result_menu(world, 1, record, *labels)
        world.push(lambda world: pause_menu(world, *labels))

    return used(fill)


@flat(2, once=True)
def options(n):
    game = Game("Sweep", options_screen, actions={f"move{i}": ["a"] for i in range(n)})
    return lambda: frames_of(game.simulate())()


@linear(20, once=True)
def dialogue(n):
    pages = ["Some words to read. " * n, *["More."] * n]
    return used(lambda world: world.spawn(Dialogue(pages, ["Yes"])), run_dialogues)


@linear(10, once=True)
def typing(n):
    def run():
        sim = used(lambda world: world.spawn(TextField(limit=n)), run_text_fields, taps=())()
        sim.type("x" * n)
        frames_of(sim)()

    return run


def fill_panel(world, n):
    world.add_resource(Theme(skins={"panel": Skin(DOT, 2)}))
    world.add_resource(Gui())
    panel = world.spawn(Panel("grid", columns=4), Layout(height=150))
    for i in range(n):
        world.spawn(Button(f"Item {i}"), Draggable(), Layout(panel))
        world.spawn(Caption(f"{i}") if i % 2 else Progress(0.5), Layout(panel))


@linear(10, once=True)
def widgets(n):
    return used(lambda world: fill_panel(world, n), run_gui)


@linear(10, once=True)
def widgets_without_a_panel(n):
    def fill(world):
        for i in range(n):
            world.spawn(Button(f"{i}"), Position(*spot(i)), Layout())

    return used(fill, run_gui)
