"""Selecting, copying and pasting by real keys, in windows and in a page."""

import signal

import pytest

from tests.backend.web.players import DESKTOP, Player

pytestmark = pytest.mark.slow

FORM = """
from engine import Changed, Game, Layout, Panel, TextField, main, standard_systems

def form(world):
    page = world.spawn(Panel())
    world.spawn(TextField("From", text="Zoë Ωmega", limit=30), Layout(page))
    world.spawn(TextField("To", limit=30), Layout(page))
    world.on(Changed, lambda world, event: print(ascii(event.item + "=" + event.value)))
    world.add_systems(standard_systems, lambda world: world.input.text and print("typed"))

game = Game("Form", form, status=lambda w: {f.title: f.text for _, f in w.query(TextField)})

if __name__ == "__main__":
    main(game)
"""
FROM, TO = (190, 80), (190, 100)


def lit(real):
    return (real.pixels() == (0xFF, 0xD2, 0x57)).all(axis=2).sum() > 100


@pytest.mark.display
def test_text_is_cut_from_one_game_and_pasted_into_another(window, tmp_path):
    (tmp_path / "form.py").write_text(FORM, encoding="utf-8")
    first = window(tmp_path / "form.py", size=(320, 180))
    first.point(*FROM)
    first.click()
    first.until(lambda: lit(first), "the field to be edited")
    plain = first.pixels()[74:86, 120:200].sum()
    first.key("ctrl+a")
    first.until(lambda: first.pixels()[74:86, 120:200].sum() > 1.5 * plain, "a selection")
    first.key("ctrl+x")
    first.until(lambda: "'From='" in first.output, "the cut")
    first.xdotool("windowunmap", "--sync", first.id)

    second = window(tmp_path / "form.py", size=(320, 180))
    # With no field to take it, the clipboard stays out of the game and its replay.
    second.key("ctrl+v")
    second.point(*TO)
    second.click()
    second.until(lambda: lit(second), "the field to be edited")
    assert second.output == ""
    second.key("ctrl+v")
    second.until(lambda: ascii("To=Zoë Ωmega") in second.output, "the paste")

    # A program that hangs while it owns the clipboard mustn't take the game with it.
    first.process.send_signal(signal.SIGSTOP)
    second.key("ctrl+v")
    second.key("1")
    second.until(lambda: ascii("To=Zoë Ωmega1") in second.output, "typing to go on")


def test_a_page_types_cuts_and_pastes(visit, tmp_path):
    (tmp_path / "form.py").write_text(FORM, encoding="utf-8")
    seen = visit(tmp_path / "form.py", **DESKTOP)
    me = Player(seen.page)
    me.click(me.place(*FROM))
    me.wait()
    for key in "Control+Shift+ArrowLeft", "Control+KeyX", "Tab", "Control+KeyV", "Space", "a":
        me.press(key)
    me.page.keyboard.insert_text("名")
    me.wait()
    assert (me.status["From"], me.status["To"]) == ("Zoë ", "Ωmega a名")
    assert seen.errors == []
