"""Makes the pictures of widgets and of the tower defence: python -m docs.pictures.make_gui"""

from pathlib import Path

import PIL.Image

from engine import (
    Button,
    Caption,
    Choice,
    Game,
    Layout,
    Panel,
    Progress,
    Slider,
    TextField,
    Theme,
    standard_systems,
)
from engine.testing import click, drag, locate
from examples import tower_defence as td

FOLDER = Path(__file__).parent


def every_widget(world):
    both = world.spawn(Panel("row", bare=True, align="center"))
    form = world.spawn(Panel(), Layout(both))
    for widget in (
        Caption("New hero", colour="#ffd257", align="center"),
        TextField("Name", text="Robin Hood", anchor=6),
        Choice("Class", ["Ranger", "Knight", "Witch"]),
        Choice("Hints", value=True),
        Slider("Music", 0.7),
        Progress(0.45, "3 of 7 points"),
        Button("Begin", colour="#6fdc7c"),
    ):
        world.spawn(widget, Layout(form))
    shop = world.spawn(Panel(), Layout(both, height=world.size[1] * 0.7))
    for price, name in enumerate(["Bow", "Rope", "Lantern", "Boots", "Cloak", "Map", "Pie"], 3):
        item = Button(name, note=str(5 * price), enabled=name != "Boots", hint="Lights the way.")
        world.spawn(item, Layout(shop))
    world.add_systems(standard_systems)


def smooth_widgets(world):
    world.add_resource(Theme(font=td.FONT, scale=1))
    every_widget(world)


def make_widgets() -> None:
    sheet = PIL.Image.new("RGB", (1080, 360))
    games = (
        Game("Pixels", every_widget, (270, 180), background="#2a2f4a"),
        Game("Smooth", smooth_widgets, (540, 360), background="#2a2f4a", smooth=True),
    )
    for index, game in enumerate(games):
        sim = game.simulate()
        click(sim, "Name")
        _, field = sim.world.single(TextField)
        field.anchor, field.caret = 6, 10
        sim.point(*locate(sim.world, "Lantern"))
        sim.step(61)
        sheet.paste(sim.screenshot(scale=540 // game.size[0]), (540 * index, 0))
    sheet.save(FOLDER / "gui.png", optimize=True)


def make_tower_defence() -> None:
    sim = td.game.simulate(1, td.siege)
    siege = sim.world.resource(td.Siege)
    siege.gold, siege.wave = 620, 4
    towers = {
        (3, 3): "archer",
        (5, 4): "frost",
        (5, 8): "cannon",
        (7, 7): "spark",
        (9, 3): "archer",
    }
    for cell, design in towers.items():
        drag(sim, design, td.GRID.center(cell))
    for target in td.GRID.center((7, 7)), "Upgrade", "Next wave":
        click(sim, target)
    sim.step(700)
    sim.point(*locate(sim.world, "cannon"))
    sim.hold("click")
    sim.step()
    sim.point(*td.GRID.center((13, 4)))
    while not sim.world.count(td.Lightning):
        sim.step()
    sim.step(3)
    sim.screenshot().convert("RGB").save(FOLDER / "examples/tower_defence.png", optimize=True)


if __name__ == "__main__":
    make_widgets()
    make_tower_defence()
