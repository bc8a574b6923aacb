"""Buttons with labels in a grid, some of which get a new label on every frame."""

from itertools import count
from zlib import crc32

from benchmarks import stages
from benchmarks.work import HEIGHT, WIDTH, Work

_ACROSS = 10


def _boxes(n):
    """The middle and the size of each button."""
    w, h = WIDTH // _ACROSS, HEIGHT * _ACROSS // n
    return [((i % _ACROSS + 0.5) * w, (i // _ACROSS + 0.5) * h, w - 2, h - 2) for i in range(n)]


def _changes(n, changing):
    """Endless lists of (which button, a label that hasn't been shown before)."""
    for start in count(n, changing):
        yield [(number % n, f"Item {number}") for number in range(start, start + changing)]


def _digest(labels):
    return [crc32("\n".join(labels).encode())]


def buttons_hesper(n, changing=0):
    from engine import Button, Layout, Position, Theme, standard_systems

    changes = _changes(n, changing)

    def relabel(world):
        rows = world.query(Button)
        for index, label in next(changes):
            rows[index][1].label = label

    def scene(world):
        world.add_resource(Theme(scale=1))
        for index, (x, y, w, h) in enumerate(_boxes(n)):
            world.spawn(Position(x, y), Button(f"Item {index}"), Layout(width=w, height=h))
        world.add_systems(relabel, standard_systems)

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(sim, lambda: _digest(b.label for _, b in sim.world.query(Button)))


def buttons_arcade(n, changing=0):
    stages.arcade_window()
    import arcade.gui

    arcade.resources.load_liberation_fonts()
    look = arcade.gui.UIFlatButton.UIStyle(font_size=8, font_name="Liberation Sans")
    style = dict.fromkeys(("normal", "hover", "press", "disabled"), look)
    manager, changes = arcade.gui.UIManager(), _changes(n, changing)
    buttons = [
        manager.add(
            arcade.gui.UIFlatButton(
                x=x - w / 2, y=y - h / 2, width=w, height=h, text=f"Item {index}", style=style
            )
        )
        for index, (x, y, w, h) in enumerate(_boxes(n))
    ]

    def frame():
        for index, label in next(changes):
            buttons[index].text = label
        manager.on_update(1 / 60)
        stages.arcade_draw(manager)

    return Work(frame, lambda: _digest(button.text for button in buttons))
