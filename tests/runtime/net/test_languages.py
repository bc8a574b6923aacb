"""The lobby, its reasons and the banner over a match are drawn in the player's language."""

import ast
import re
from pathlib import Path

import pytest

import engine
from engine import Menu, Rect, Text, TextField
from engine.assets.languages.translations import Translations
from engine.core.message import Message
from engine.features.language import translated
from engine.runtime.live.driver import Surface
from engine.runtime.net.driver import MatchDriver
from engine.runtime.net.reasons import SENTENCES, translatable
from tests.fake_network import LINK, Room, race, track


def drawn(driver):
    world = driver.sim.world
    texts = [text.text for _, text in world.query(Text)]
    texts += [field.title for _, field in world.query(TextField)]
    texts += [item.label for _, menu in world.query(Menu) for item in menu.items]
    return {translated(world, text) for text in texts}


def test_no_screen_of_a_russian_games_lobby_has_english():
    room, game = Room(), race(3, track, language="ru")
    host, guest = drivers = [MatchDriver(game, lambda: room, None) for _ in range(2)]
    seen = set()

    def run(frames, running=drivers):
        for _ in range(frames):
            room.frame += 1
            for driver in running:
                driver.advance(1 / 60)
                seen.update(() if driver.is_playing else drawn(driver))

    guest.show_choice()
    for key in "down", "enter":
        for strength in 1, 0:
            guest.control(key, strength)
            run(3, [guest])
    host.host("127.0.0.1:0")
    for link in LINK + "b", LINK:
        guest.join(link)
        run(30)
    host.session.start()
    run(30)
    run(70, [host])
    banner = host.overlay(Surface((320, 180), Rect(0, 0, 320, 180)))
    assert banner.single(Text)[1].text == "Ожидание игрока 2..."
    host.end()
    run(30, [guest])
    assert {"Вставьте ссылку хоста", "Матча с таким кодом нет.", "Хост вышел."} <= seen
    latin = {word for text in seen - {game.title} for word in re.findall("[A-Za-z]+", text)}
    assert latin == {"Enter", "Esc", "Ctrl", "C"}


@pytest.mark.parametrize(
    ("reason", "german"),
    [
        (
            "The host has another version of Dr. {x}: its files differ. Both need the same one.",
            "Der Host hat eine andere Version von Dr. {x}: Die Dateien weichen ab. "
            "Beide brauchen dieselbe.",
        ),
        (
            "The relay ws://a.b can't keep the match. Odd {words}.",
            "Das Relay ws://a.b kann das Spiel nicht führen. Odd {words}.",
        ),
        ("Back", "Back"),
    ],
)
def test_a_reason_from_another_machine_is_translated_as_far_as_it_is_known(reason, german):
    assert translatable(reason) == reason
    assert Translations(None, "de").translate(translatable(reason), "de") == german


def wordings(node):
    """Every string in some code, with X for each value of an f-string."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from wordings(child)


def test_every_known_sentence_is_still_said_in_those_words():
    home = Path(engine.__file__).parent
    files = {*home.glob("runtime/net/*.py"), *home.glob("backend/sockets/*.py")}
    files = files - {home / "runtime/net/reasons.py"} | {home / "backend/web/network.py"}
    heard = set()
    for file in files:
        for text in wordings(ast.parse(file.read_text("utf-8"))):
            if isinstance(message := translatable(text), Message):
                parts = [message, *dict(message.wording.values).values()]
                heard |= {part.wording.text for part in parts if isinstance(part, Message)}
    assert set(SENTENCES) - heard == set()
