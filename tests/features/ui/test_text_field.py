import random

import pytest

from engine.core.errors import BadValue
from engine.core.input import Input
from engine.core.world import World
from engine.features.ui.text_field import Entered, TextField, run_text_fields
from engine.features.ui.widget import Cancelled


def filled(*inputs, **options):
    """A string is typed; a list holds controls to press in turn."""
    world, field = World(), TextField(**options)
    world.spawn(field)
    world.add_systems(run_text_fields)
    for given in inputs:
        if isinstance(given, list):
            ticks = [Input(controls=(control,)) for control in given]
        else:
            ticks = [Input(text=given) if isinstance(given, str) else given]
        for world.input in ticks:
            world.step()
    return world, field


def test_enter_gives_the_text_once_and_the_field_goes():
    world, _ = filled("\b Adx\ba \nmore\n", "\n")
    assert world.events(Entered) == [Entered("Ada")]
    assert not world.count()


def test_an_empty_field_cannot_be_finished():
    world, _ = filled("  \n", ["enter", "pad:start"])
    assert not world.events(Entered)


def test_any_unicode_stays_text_and_accents_join_their_letters():
    _, field = filled("Zoe\u0308 名前😀\t\x00\ud800")
    assert field.text == "Zoë 名前😀"


def test_limit_case_and_allowed_characters_hold():
    _, field = filled("a1b-cd", limit=3, upper=True, allowed="ABCD")
    assert field.text == "ABC"


def test_the_caret_edits_in_the_middle():
    _, field = filled("Ala", ["left", "left"], "x", ["delete", "home"], "M", ["end"], "!")
    assert field.text == "MAxa!"


def test_keys_that_are_bound_to_actions_only_type():
    bound = {"w": "up", "a": "left", "s": "down", "space": "action", "d": "right", "p": "pause"}
    presses = [
        Input(text=key.replace("space", " "), controls=(key,), presses=(action,), down=(action,))
        for key, action in bound.items()
    ]
    world, field = filled(*presses, *[Input(down=("up",))] * 60)
    assert (field.text, field.caret) == ("was dp", 6)
    assert not world._host.recent


def test_a_key_held_on_entry_does_not_type_by_repeating():
    world, field = filled(*[Input(text="d\n", down=("right",))] * 3, Input(), "x", text="Al")
    assert field.text == "Alx"
    assert not world.events(Entered)


def test_a_gamepad_alone_enters_initials():
    moves = ["up", "up", "a", "up", "a", "up", "up", "up", "b", "down", "a"]
    world, _ = filled([f"pad:{move}" for move in moves], limit=3, allowed="ABCZ")
    assert world.events(Entered) == [Entered("BAZ")]


def test_confirm_alone_gets_through_it():
    world, _ = filled(*[Input(presses=("action",))] * 3)
    assert world.events(Entered) == [Entered("A")]


def test_pad_b_erases_before_it_cancels():
    world, field = filled(["pad:b"], text="A")
    assert (field.text, world.events(Cancelled)) == ("", [])
    world.step()
    assert world.events(Cancelled) == [Cancelled()]


def test_no_input_breaks_the_limit_or_loses_the_caret():
    chance = random.Random(3)
    moves = [*"aß\b\u0301", *([key] for key in ("up", "down", "left", "right", "delete", "pad:b"))]
    for _ in range(100):
        _, field = filled(*chance.choices(moves, k=20), limit=4, upper=True)
        assert 0 <= field.caret <= len(field.text) <= 4


def test_a_text_over_the_limit_is_refused():
    with pytest.raises(BadValue, match="limit"):
        TextField(text="Bartholomew", limit=3)
