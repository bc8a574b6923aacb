import sys

import pytest

from engine import BadFile, BadValue
from engine.assets.languages.catalogue import read_po
from engine.tools.translate.command import translate

GAME = """
import engine
from engine import Game, tr as _

# Translators: a verb
PLAY = _("Play")

def level(world, lives=2, name="Al"):
    engine.tr("{n} life", "{n} lives", n=lives)
    _("Open", context="door")
    _('Say "hi"\\n' "twice")
    _(f"Hello {name}")
    f"{_('Lost')}!"

game = Game("Caves", level, actions={"double_jump": "z"})
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])

    def run(code=GAME, add=()):
        (tmp_path / "spoken_caves.py").write_text(code)
        try:
            translate("spoken_caves.py", add)
        finally:
            sys.modules.pop("spoken_caves", None)
        return tmp_path / "locales"

    return run


def test_it_finds_every_message_and_warns_of_what_is_lost(project, capsys):
    template = read_po(project() / "messages.pot")
    assert [(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in template][1:] == [
        (None, "Play", ""),
        (None, "{n} life", "{n} lives"),
        ("door", "Open", ""),
        (None, 'Say "hi"\ntwice', ""),
        (None, "Lost", ""),
        ("action", "Double jump", ""),
    ]
    assert (template[1].comment, template[1].occurrences) == ("a verb", [("spoken_caves.py", "6")])
    said = capsys.readouterr().out
    assert "spoken_caves.py:12: An f-string" in said
    assert "spoken_caves.py:13: This makes plain text" in said


def test_a_new_language_has_its_name_its_plurals_and_what_the_engine_lacks(project):
    folder = project(add=["pl", "pt-br"])
    polish, brazilian = read_po(folder / "pl.po"), read_po(folder / "pt_BR.po")
    assert polish[0].msgstr == "Polski"
    assert len(polish.find("{n} life").msgstr_plural) == 3
    assert polish.find("Resume")
    assert not brazilian.find("Resume")


def test_an_update_loses_nothing_that_a_translator_wrote(project):
    file = project(add=["de"]) / "de.po"
    entries = read_po(file)
    entries.find("Play").msgstr, entries.find("Play").tcomment = "Spielen", "Checked"
    entries.find("Open", msgctxt="door").msgstr = "Öffnen"
    entries.find("{n} life").msgstr_plural = {0: "{n} Leben", 1: "{n} Leben!"}
    file.write_bytes(str(entries).replace("\n", "\r\n").encode("utf-16"))

    project(GAME.replace('"Play"', '"Start"').replace("{n} lives", "{n} more lives"), add=["de"])
    entries = read_po(file)
    assert [entry.msgstr for entry in entries.obsolete_entries()] == ["Spielen"]
    assert entries.find("{n} life").fuzzy
    assert entries.find("{n} life").msgstr_plural[1] == "{n} Leben!"

    project()
    entries, before = read_po(file), file.read_bytes()
    assert (entries.find("Play").msgstr, entries.find("Play").tcomment) == ("Spielen", "Checked")
    assert entries.find("Open", msgctxt="door").msgstr == "Öffnen"
    project()
    assert file.read_bytes() == before


def test_bad_input_changes_no_file(project):
    folder = project(add=["de", "fr"])
    (folder / "fr.po").write_text("msgid oops")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(BadValue, match="'german' is not the code"):
        project(add=["german"])
    with pytest.raises(BadFile, match=r"fr\.po:1"):
        project(GAME.replace('"Play"', '"Start"'))
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_first_language_makes_the_folder_that_the_game_already_names(project, tmp_path):
    code = GAME.replace("level, actions", 'level, translations="words/po", actions')
    with pytest.raises(BadFile, match="translate --add"):
        project(code)
    assert not (tmp_path / "words").exists()
    project(code, ["de"])
    assert read_po(tmp_path / "words/po/de.po").find("Play") is not None
