"""Rich text and every kind of font, with snapshots, saves and translations."""

from functools import partial

import numpy as np
import PIL.Image

from engine import Game, Image, Markup, Position, Text, tr
from engine.assets.languages.translations import Translations
from engine.features.language import translated
from tests.bitmap_fonts import PAGES, as_text, write_font
from tests.system_fonts import font_file
from tests.time_travel import save_or_load

COIN = Image.solid(3, 3, "gold")
GAME = """
def speak(world):
    if world.tick == 1:
        grid = Font.from_grid(Image.load("grid.png"), 4, 4, "wxyz", proportional=True)
        font = Font.load("font.fnt").with_fallback(grid, Font.load("big.ttf", 9), Font.default())
        words = Markup(tr("[red]{who}[/]{icon}"), who="[AVwא", icon=Image.load("grid.png"))
        world.spawn(Position(), Text(words, font=font, outline="red"))

def scene(world):
    world.add_systems(speak)

game = Game("Fonts", scene)

def report(world):
    _, text = world.single(Text)
    return [text.lines(), text.size, text.outline, text.font.width("A")]
"""
PO = r"""
msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgid "[red]{who}[/] won {icon}"
msgstr "{icon} für [blue]{who}[/]"

msgid "[red]{n} coin[/] {icon}"
msgid_plural "[red]{n} coins[/] {icon}"
msgstr[0] "[red]{n} Münze[/] {icon}"
msgstr[1] "[red]{n} Münzen[/] {icon}"

msgid "Knight"
msgstr "Ritter"

msgid "[red]Lost[/]"
msgstr "[rot]Verloren[/]"
"""


def test_a_snapshot_puts_markup_back():
    def count(world):
        world.single(Text)[1].text = Markup("[red]{n}[/]{coin}", n=world.tick, coin=COIN)

    def scene(world):
        world.spawn(Position(), Text(""))
        world.add_systems(count)

    sim = Game("Count", scene).simulate()
    sim.step(3)
    snapshot, digest, words = sim.snapshot(), sim.digest(), str(sim.world.single(Text)[1].text)
    sim.step(3)
    assert sim.digest() != digest
    sim.restore(snapshot)
    assert (sim.digest(), str(sim.world.single(Text)[1].text)) == (digest, words)


def test_a_save_refers_to_fonts_and_takes_their_patches(tmp_path):
    run = partial(save_or_load, tmp_path, GAME)
    (tmp_path / "big.ttf").write_bytes(font_file("Latin").read_bytes())
    noise = np.random.default_rng(1).integers(1, 255, (2, 64, 64, 4), np.uint8)
    write_font(tmp_path, as_text(), noise)
    PIL.Image.open(tmp_path / PAGES[1]).save(tmp_path / "grid.png")
    saved = run("save")
    assert sum(file.stat().st_size for file in (tmp_path / "data").rglob("*.*")) < 4000
    assert run("load") == saved and saved[3] == 5
    write_font(tmp_path, as_text().replace(b"xadvance=5", b"xadvance=9"), noise)
    assert run("load")[3] == 9


def test_markup_is_translated_and_a_name_stays_text_in_any_language(tmp_path):
    (tmp_path / "de.po").write_text(PO, "utf-8")
    world = Game("Words", lambda world: None).simulate().world
    world._host.translations, world._host.language = Translations(tmp_path, "en"), "de"

    def shown(markup):
        return translated(world, markup)[:].replace("\ufffc", "o")

    won = "[red]{who}[/] won {icon}"
    assert shown(Markup(tr(won), who=tr("Knight"), icon=COIN)) == "o für Ritter"
    assert translated(world, Markup(tr(won), who="A", icon=COIN)).colours[-1] == (0, 0, 255, 255)
    inside = Markup(tr(won, who="[/]{x}", icon="*"))
    assert (shown(inside), str(inside)[:]) == ("* für [/]{x}", "[/]{x} won *")
    coins = tr("[red]{n} coin[/] {icon}", "[red]{n} coins[/] {icon}", n=2)
    assert shown(Markup(coins, icon=COIN)) == "2 Münzen o"
    assert shown(Markup(tr("[red]Lost[/]"))) == "Lost"
