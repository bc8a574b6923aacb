import pytest

from engine.core.errors import BadValue
from engine.core.input import Input
from engine.core.world import World
from engine.features.drawing.text import Text
from engine.features.motion.position import Position, Velocity
from engine.features.ui.dialogue import Answered, Dialogue, DialogueEnded, run_dialogues
from engine.features.ui.menu import Chosen, Item
from engine.features.ui.typewriter import Typed, Typewriter, typewrite


def talking(*components):
    world = World()
    world.add_systems(run_dialogues, typewrite)
    return world, world.spawn(*components)


def tap(world, *actions):
    for action in actions:
        world.input = Input(presses=(action,))
        world.step()
    world.input = Input()


def test_a_typewriter_shows_more_of_the_same_text_and_says_when_it_is_done():
    text = Text("Hello there", width=30)
    world, entity = talking(text, Typewriter(speed=10))
    world.step(30)
    assert (text.text, text.shown) == ("Hello there", 5)
    world.step(100)
    assert text.shown is None
    assert world.events(Typed) == [Typed(entity)]


def test_a_typewriter_starts_again_for_new_text_and_can_be_skipped():
    text, writer = Text("One"), Typewriter(speed=7)
    world, _ = talking(text, writer)
    world.step(60)
    text.text = "Another line"
    world.step()
    assert text.shown == 0
    writer.skip()
    world.step()
    assert writer.done
    assert len(world.events(Typed)) == 2


def test_confirming_finishes_a_page_before_it_turns_it():
    dialogue = Dialogue(["First page.", "Second page."])
    world, entity = talking(dialogue)
    tap(world, "action")
    assert (dialogue.page, dialogue.writer.done) == (0, True)
    tap(world, "click", "action")
    assert (dialogue.page, dialogue.writer.text) == (1, "Second page.")
    assert not world.events(DialogueEnded)
    tap(world, "action")
    assert world.events(DialogueEnded) == [DialogueEnded(None)]
    assert not world.alive(entity)


def test_a_long_page_carries_on_and_loses_no_word():
    words = [f"word{number}" for number in range(80)]
    dialogue = Dialogue(" ".join(words), lines=2)
    world, entity = talking(dialogue)
    boxfuls = []
    while world.alive(entity):
        tap(world, "action")
        boxfuls.append(dialogue.writer.text)
        tap(world, "action")
    assert " ".join(boxfuls).split() == words
    assert max(text.count("\n") for text in boxfuls) == 1


def test_choices_follow_the_last_page_and_answer_on_the_channel():
    choices = ["Yes", Item("Haggle", enabled=False), "No"]
    world, _ = talking(Dialogue("A bed?", choices, channel="inn"))
    heard = []
    for kind in (Answered, DialogueEnded):
        world.on(kind, lambda _, event: heard.append(event), "inn")
    tap(world, "action", "pause", "down", "action")
    assert heard == [Answered("No"), DialogueEnded("No")]
    assert heard[0].index == 2
    assert not world.events(Chosen)


def test_the_speakers_entity_outlives_its_dialogue():
    world, entity = talking(Position(), Velocity(), Dialogue(""))
    world._schedule.driven.add(Velocity)
    tap(world, "action", "action")
    assert world.alive(entity)
    assert not world.has(entity, Dialogue)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Dialogue([]),
        lambda: Dialogue("Hi", speed=0),
        lambda: Dialogue("Hi", lines=0),
        lambda: Dialogue("Hi", [Item("No", enabled=False)]),
    ],
)
def test_a_dialogue_that_could_never_end_is_refused(mistake):
    with pytest.raises(BadValue):
        mistake()
