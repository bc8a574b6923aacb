import pytest

from engine.assets.images.effect import CRT
from engine.features.settings import Settings
from engine.features.ui.menu import Chosen, Menu
from engine.features.ui.options import options_screen, pause_menu
from engine.features.ui.widget import Theme
from engine.runtime.game import Game

THEME = Theme(accent="pink")


def level(world):
    world.add_systems(lambda w: w.input.pressed("pause") and w.push(paused))


def paused(world):
    pause_menu(world, "Quit", theme=THEME)


def press(sim, *controls):
    for control in controls:
        names = [control.replace("pad:", "pad1:"), control]
        for strength in (1, 0):
            for name in names:
                sim.controls.control(name, strength)
            sim.step()


def menu(sim):
    return sim.world.single(Menu)[1]


def go_to(sim, label, confirm="enter"):
    assert menu(sim)[label].enabled
    while menu(sim).current != label:
        press(sim, "down")
    press(sim, confirm)


def options(**game):
    sim = Game("Options", level, actions={"jump": ["z", "pad:x"]}, **game).simulate()
    press(sim, "escape")
    go_to(sim, "Options")
    return sim


def test_the_pause_menu_leads_to_the_options_in_its_theme_and_back_to_the_game():
    sim = options()
    assert (sim.scene, sim.world.resource(Theme)) == (options_screen, THEME)
    press(sim, "escape")
    go_to(sim, "Quit")
    assert sim.events(Chosen)[-1] == Chosen("Quit")
    go_to(sim, "Resume")
    assert sim.scene is level
    press(sim, "p", "p")
    assert sim.scene is level


def test_each_change_is_stored():
    sim = options(effect=CRT)
    press(sim, "left", "left")
    for label in ("Mute", "Full screen", "CRT"):
        go_to(sim, label)
    assert sim.world.stored(Settings) == Settings(0.8, muted=True, fullscreen=True, effect=False)


def test_it_shows_a_change_made_with_a_hotkey():
    sim = options()
    press(sim, "f11")
    assert menu(sim)["Full screen"].value is True


@pytest.mark.parametrize(
    ("page", "confirm", "control", "note", "bound"),
    [
        ("Keyboard", "enter", "left_shift", "Left Shift", ("left_shift", "pad:x")),
        ("Keyboard", "space", "mouse:right", "Mouse Right", ("mouse:right", "pad:x")),
        ("Gamepad", "pad:a", "pad:b", "B", ("pad:b", "z")),
    ],
)
def test_a_rebound_control_works_until_a_reset(page, confirm, control, note, bound):
    sim = options()
    go_to(sim, page, confirm)
    go_to(sim, "Jump", confirm)
    press(sim, "f12", control)
    assert sim.world.stored(Settings).bindings == {"jump": bound}
    assert (menu(sim).title, menu(sim)["Jump"].note) == (page, note)
    sim.controls.control(control, 1)
    assert "jump" in sim.controls.pending.strengths
    sim.controls.control(control, 0)
    sim.controls.pending.controls.clear()
    go_to(sim, "Reset to defaults")
    assert sim.world.stored(Settings).bindings == {}
    go_to(sim, "Back")
    assert (menu(sim).title, menu(sim).current) == ("Options", page)


@pytest.mark.parametrize("way_out", [["escape"], ["pad:start"], ["pad:y"], ["f12"] * 160])
def test_a_rebinding_can_be_cancelled(way_out):
    sim = options()
    go_to(sim, "Keyboard")
    go_to(sim, "Jump")
    assert menu(sim)["Jump"].note == "Press a key"
    press(sim, *way_out)
    assert (menu(sim).title, menu(sim)["Jump"].note) == ("Keyboard", "Z")
    assert sim.world.stored(Settings).bindings == {}


def test_scrambled_bindings_never_lock_the_player_out():
    sim = options()
    go_to(sim, "Keyboard")
    for action, key in (("Down", "enter"), ("Pause", "down"), ("Action", "up"), ("Up", "k")):
        go_to(sim, action)
        press(sim, key)
    press(sim, "escape", "escape", "escape")
    assert sim.scene is level
    press(sim, "escape")
    for label in ("Options", "Keyboard", "Reset to defaults"):
        go_to(sim, label)
    assert sim.world.stored(Settings).bindings == {}
