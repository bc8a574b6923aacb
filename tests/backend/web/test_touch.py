"""What fingers do to a game, without a browser."""

import pytest

from engine import BadType, BadValue, Game, NotFound, TextField, TouchControls, run_text_fields
from engine.backend.web.devices import claimed_keys
from engine.backend.web.key_codes import KEY_NAMES
from engine.backend.web.touch import Touches, layout
from engine.core.controls import KEYS
from engine.runtime.live.driver import Driver

SWIPES = TouchControls(steering="swipes")


def after(*events, touch=True, scene=lambda world: None, bot=False, ticks=1):
    """The game, some ticks after those events."""
    driver = Driver(Game("Touch", scene, touch=touch).simulate(), bot=bot)
    touches = Touches(driver, driver)
    driver.sim.step(2)
    for event in events:
        touches.take(event)
    driver.sim.step(ticks)
    return driver.sim.world


def finger(phase, x, y, number=0, ratio=1):
    return "finger", phase, number, x, y, ratio


@pytest.mark.parametrize("touch", [True, False, SWIPES])
def test_a_tap_is_a_click(touch):
    given = after(finger("down", 30, 40), finger("up", 32, 41), touch=touch).input
    # Until the finger lifts, it might be a swipe.
    place = (32, 41) if touch is SWIPES else (30, 40)
    assert (given.presses, given.mouse) == (("click",), place)


def test_a_second_finger_leaves_a_drag_alone():
    events = finger("down", 1, 1), finger("down", 90, 90, 1), finger("up", 90, 90, 1)
    given = after(*events, finger("move", 50, 5), ticks=2).input
    assert (given.down, given.mouse) == (("click",), (50, 5))


def test_a_swipe_presses_each_direction_that_it_takes_once_and_never_clicks():
    path = [finger("move", *place) for place in [(125, 104), (150, 100), (152, 70), (150, 40)]]
    world = after(finger("down", 100, 100), *path, finger("up", 150, 40), touch=SWIPES)
    assert world.input.presses == ("right", "up")


def test_a_swipe_is_as_long_on_a_fine_screen():
    events = finger("down", 0, 0, ratio=3), finger("up", 30, 0, ratio=3)
    assert after(*events, touch=SWIPES).input.presses == ("click",)


def test_the_stick_is_analogue_and_lets_go_with_the_focus():
    assert after(("stick", 0, -0.575)).input.direction() == (0, -0.5)
    assert after(("stick", 0.1, 0.1)).input.direction() == (0, 0)
    assert after(("stick", 1, 0), ("button", "action", True), ("blur",), bot=True).input.down == ()
    world = after(("stick", 0.3, 0), ("blur",))
    assert world.input.strength("right") == 0


def test_the_text_box_replaces_a_fields_text_even_where_it_refuses_some():
    def scene(world):
        world.spawn(TextField(text="OLD", allowed="ABC"))
        world.add_systems(run_text_fields)

    world = after(("field", "AxB"), ("field", "AxBC"), scene=scene)
    assert world.single(TextField)[1].text == "ABC"


def test_every_action_but_directions_and_clicks_gets_a_button():
    shown = layout(Game("Touch", lambda world: None, actions={"air_dash": "x", "action": ()}))
    assert (shown["stick"], shown["pause"]) == (True, "Pause")
    assert shown["buttons"] == [("air_dash", "Air dash")]
    hidden = layout(Game("Touch", lambda world: None, touch=False))
    assert (hidden["stick"], hidden["buttons"], hidden["pause"]) == (False, [], None)


def test_mistakes_are_refused_when_the_game_is_made():
    with pytest.raises(NotFound, match="no action 'fire'"):
        Game("Touch", lambda world: None, touch=TouchControls(buttons={"fire": "Fire"}))
    with pytest.raises(BadType, match="TouchControls"):
        Game("Touch", lambda world: None, touch="swipes")
    with pytest.raises(BadValue, match="'swipes'"):
        TouchControls(steering="swipe")


def test_the_page_has_every_key_and_leaves_reloading_to_the_browser_unless_it_is_bound():
    assert sorted(KEY_NAMES.values()) == sorted(KEYS - {"f12"})
    assert {"F5", "Tab", "Space", "F11"} & {*claimed_keys(["tab"])} == {"Tab", "Space", "F11"}
