import pickle
import subprocess
import sys
from dataclasses import dataclass

import pytest

from engine import (
    Button,
    Caption,
    Chosen,
    Dialogue,
    Game,
    Layout,
    Markup,
    Menu,
    Position,
    Settings,
    Text,
    Typewriter,
    options_screen,
    pause_menu,
    pick,
    standard_systems,
    tr,
)
from engine.features.language import language_of, translated
from engine.features.ui.widget import WidgetPainter
from engine.runtime.live.driver import Driver
from engine.runtime.recorder import Recorder
from engine.testing import check_replay, play_script, random_inputs
from tests.fake_platform import FakePlatform

STORY = "Once there was a cave. " * 9
GERMAN = f"""
msgid "Play"
msgstr "Jetzt sofort losspielen"

msgid "{{n}} coin"
msgid_plural "{{n}} coins"
msgstr[0] "{{n}} Münze"
msgstr[1] "{{n}} Münzen"

msgid "{STORY}"
msgstr "{"Es war einmal eine tiefe, dunkle Höhle. " * 9}"
"""


@dataclass
class Purse:
    coins: int = 0


def earn(world, event):
    purse = world.resource(Purse)
    purse.coins += event.item == "Play"
    world.single(Text)[1].text = tr("{n} coin", "{n} coins", n=purse.coins)
    if event.item == "Talk":
        world.spawn(Dialogue(tr(STORY), [tr("Play")], speed=400))
    if event.item == "Wait":
        world.push(paused)


def paused(world):
    pause_menu(world)


def level(world):
    world.add_resource(Purse())
    world.spawn(Position(160, 10), Text(tr("Play")), Typewriter())
    world.spawn(Menu([tr("Play"), tr("Talk"), tr("Wait")]))
    world.on(Chosen, earn)
    world.add_systems(standard_systems)


@pytest.fixture
def game(tmp_path):
    (tmp_path / "de.po").write_text(GERMAN, "utf-8")
    (tmp_path / "ru.po").write_text("")
    return Game("Coins", level, translations=tmp_path)


def in_language(game, code, scene=None):
    return game.simulate(0, scene, stored=[Settings(language=code)])


def label(sim):
    return translated(sim.world, sim.world.single(Text)[1].text)


@pytest.mark.parametrize("scene", [level, paused, options_screen])
def test_any_input_gives_one_digest_in_every_language(game, scene):
    sims = [in_language(game, code, scene) for code in ("", "de", "ru")]
    for tick, given in zip(range(240), random_inputs(game, seed=3), strict=False):
        for sim in sims:
            sim.advance(given)
        if tick % 20 == 0:
            assert len({sim.digest() for sim in sims}) == 1


def test_a_click_hits_the_same_thing_in_every_language(game):
    earned = []
    for code in "en", "de":
        sim = in_language(game, code)
        sim.step(2)
        for x in range(90, 230, 4):
            sim.point(x, 78)
            play_script(sim, "click -")
        earned.append(sim.world.resource(Purse).coins)
    assert 0 < earned[0] == earned[1] < 35


def test_the_options_screen_goes_round_the_languages(game):
    sim = game.simulate(scene=options_screen)
    menu = sim.world.single(Menu)[1]
    menu.selected = [item.key for item in menu.entries].index("Language")
    names = []
    for step in "right", "right", "right", "left":
        play_script(sim, f"- {step} -")
        names.append(translated(sim.world, menu["Language"].value))
    assert names == ["Deutsch", "Русский", "English", "Русский"]
    assert sim.world.stored(Settings).language == "ru"


def test_a_save_made_in_one_language_loads_in_another(game):
    sim = in_language(game, "de")
    play_script(sim, "- action - action -")
    assert label(sim) == "2 Münzen"
    sim.world.save()
    sim.world.store(Settings(language="en"))
    play_script(sim, "- action -")
    sim.world.load()
    sim.step()
    assert label(sim) == "2 coins"
    sim.world.store(Settings(language="de"))
    assert label(sim) == "2 Münzen"


def test_messages_survive_snapshots_here_and_elsewhere(game):
    sim, other = in_language(game, "de"), game.simulate()
    play_script(sim, "- action -")
    snapshot = sim.snapshot()
    play_script(sim, "action -")
    sim.restore(snapshot)
    other.restore(pickle.loads(pickle.dumps(snapshot)))
    assert label(sim) == label(other) == "1 Münze"


def test_marking_text_changes_no_digest():
    def digest(mark):
        def scene(world):
            world.spawn(Position(), Text(mark("a")))
            world.spawn(Position(), Text("b"))
            world.spawn(Menu([mark("c")]))

        return Game("Marks", scene).simulate().digest()

    assert digest(tr) == digest(str)


def test_a_window_shows_its_own_players_language(game):
    sim = in_language(game, "ru")
    sim.stage.host.language = "de_DE"
    assert language_of(sim.world) == "de"


def test_a_game_written_in_french_has_french_screens_and_no_choice():
    sim = Game("Jeu", options_screen, language="fr").simulate()
    labels = [translated(sim.world, item.label) for item in sim.world.single(Menu)[1].entries]
    assert "Clavier" in labels
    assert "Langue" not in labels


@pytest.mark.gl
def test_text_is_drawn_translated_as_soon_as_the_language_changes(game):
    def showing(text):
        return lambda world: world.spawn(Position(160, 90), Text(text, width=70))

    sim = game.simulate(scene=showing(tr("Play")))
    assert sim.screenshot() == game.simulate(scene=showing("Play")).screenshot()
    sim.world.store(Settings(language="de"))
    assert sim.screenshot() == game.simulate(scene=showing("Jetzt sofort losspielen")).screenshot()


@pytest.mark.gl
@pytest.mark.parametrize(
    "widget",
    [
        lambda words: Menu([words("Play", "Jetzt sofort losspielen")], width=200),
        lambda words: Dialogue(words("Play", "Jetzt sofort losspielen")),
    ],
    ids=["menu", "dialogue"],
)
def test_widgets_are_drawn_translated(game, widget):
    def picture(words):
        def scene(world):
            world.spawn(widget(words))
            world.add_systems(standard_systems)

        sim = in_language(game, "de", scene)
        sim.step(50)
        return sim.screenshot()

    assert picture(lambda english, _: tr(english)) == picture(lambda _, german: german)


@pytest.mark.gl
@pytest.mark.parametrize("kind", [Button, Caption])
def test_rich_text_gets_the_room_that_plain_text_does(game, kind):
    def picture(words):
        def scene(world):
            world.spawn(kind(words))
            world.add_systems(standard_systems)

        return in_language(game, "de", scene).screenshot()

    assert picture(Markup(tr("Play"))) == picture(Markup("{it}", it=tr("Play")))
    assert picture(Markup(tr("Play"))) == picture(tr("Play"))


@pytest.mark.gl
@pytest.mark.parametrize(
    "words", [tr(STORY), Markup("[red]{it}[/]", it=tr(STORY))], ids=["plain", "rich"]
)
def test_a_caption_that_is_too_long_in_translation_stays_in_its_place(game, words):
    def pointed_at(sim, y):
        return pick(sim.world, (160, y)) is not None

    def scene(world):
        world.spawn(Caption(words, hint="Long ago"), Layout(width=120))
        world.add_systems(standard_systems)

    sim = in_language(game, "de", scene)
    _, top, _, bottom = sim.screenshot().convert("L").getbbox()
    room = sum(pointed_at(sim, y) for y in range(180))
    assert room - 11 < bottom - top <= room


def test_a_game_without_translations_loads_none_of_it():
    code = """
import sys
from engine import Game, options_screen
Game("Plain", options_screen).simulate().step(2)
assert not [name for name in sys.modules if "languages" in name or name in ("polib", "babel")]
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_short_label_in_a_menu_has_room_to_double(game):
    painter = WidgetPainter(game.simulate().world, Menu([]))
    assert painter.room(tr("Go on")) >= painter.room("Идти дальше") > painter.room("Go on")


def test_a_window_starts_in_the_systems_language_until_one_is_chosen(game, monkeypatch):
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    platform = FakePlatform(Driver(sim := game.simulate()))
    try:
        platform.frames(2)
        assert language_of(sim.world) == "ru"
        sim.world.store(Settings(language="de"))
        platform.frames(1)
        assert language_of(sim.world) == "de"
    finally:
        platform.loop.close()


def test_a_replay_that_changes_the_language_outlives_its_catalogues(game, tmp_path):
    recorder = Recorder(game, 0)
    keys = "down down action down action down down down down down right pause pause down action"
    for action in keys.split():
        recorder.step()
        recorder.sim.tap(action)
        recorder.step()
    assert label(recorder.sim) == "1 Münze"
    recorder.save(tmp_path / "german.replay")
    (tmp_path / "de.po").rename(tmp_path / "fr.po")
    patched = Game("Coins", level, translations=tmp_path)
    assert check_replay(patched, tmp_path / "german.replay").digest() == recorder.sim.digest()
