import random

import pytest

from engine.features.drawing.text import Text
from engine.features.motion.position import Position
from engine.features.ui.dialogue import Dialogue, run_dialogues
from engine.features.ui.menu import Choice, Item, Menu, Slider
from engine.features.ui.menu_control import run_menus
from engine.features.ui.options import options_screen
from engine.features.ui.text_field import TextField, run_text_fields
from engine.features.ui.typewriter import Typewriter, typewrite
from engine.features.ui.widget import Theme
from engine.runtime.game import Game


def menu(world):
    items = [Choice("Speed", ["Slow", "Fast"]), Slider("Music", 0.5), Item("Shop", hint="Buy")]
    world.spawn(Menu([*items, *"abcdefghij"], "Title", dim=True, theme=Theme(accent="pink")))
    world.add_systems(run_menus)


def dialogue(world):
    world.spawn(Dialogue(["Some words. " * 60, "Well?"], ["Yes", "No"], speaker="Ann"))
    world.add_systems(run_dialogues)


def text_field(world):
    world.spawn(TextField("Name", text="WWWWWWWWWW" * 5, limit=60))
    world.add_systems(run_text_fields)


def typewriter(world):
    world.spawn(Position(160, 90), Text("Some words. " * 9, width=100), Typewriter())
    world.add_systems(typewrite)


def mash(sim, seed):
    chance = random.Random(seed)
    for _ in range(8):
        sim.tap(chance.choice(["up", "down", "down", "left", "right", "action"]))
        sim.step(3)


SCENES = [menu, dialogue, text_field, typewriter, options_screen]


@pytest.mark.parametrize("scene", SCENES)
def test_a_restored_widget_carries_on_as_the_unbroken_one(scene):
    unbroken, restored = (Game("Widgets", scene).simulate() for _ in range(2))
    mash(unbroken, 1)
    unbroken.hold("down")
    unbroken.step(10)
    restored.restore(unbroken.snapshot())
    for sim in (unbroken, restored):
        sim.step(30)
        mash(sim, 2)
    assert restored.digest() == unbroken.digest()


@pytest.mark.gl
@pytest.mark.parametrize("scene", SCENES)
def test_a_restored_widget_looks_the_same_before_any_tick(scene):
    unbroken, restored = (Game("Widgets", scene).simulate() for _ in range(2))
    mash(unbroken, 1)
    restored.restore(unbroken.snapshot())
    assert len(unbroken.screenshot().getcolors()) > 1
    assert restored.screenshot().tobytes() == unbroken.screenshot().tobytes()


@pytest.mark.gl
@pytest.mark.parametrize("scene", [menu, dialogue, text_field])
def test_a_widget_shows_before_its_first_tick_and_goes_with_its_entity(scene):
    sim = Game("Widgets", scene).simulate()
    assert len(sim.screenshot().getcolors()) > 3
    sim.world.despawn(*sim.world.single())
    assert len(sim.screenshot().getcolors()) == 1
