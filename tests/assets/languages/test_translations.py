import codecs
from pathlib import Path
from unicodedata import normalize

import pytest

import engine
from engine import BadFile, BadValue, Font, tr
from engine.assets.languages.catalogue import Catalogue, read_po
from engine.assets.languages.translations import SCREENS, Translations
from engine.tools.translate.extraction import Extraction

HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset={}\\n"\n'
GERMAN = (
    HEADER.format("UTF-8")
    + """
#: game.py:3
msgid "Quit"
msgstr "Schließen… "
"für immer"

msgctxt "door"
msgid "Open"
msgstr "Öffnen"

#, fuzzy
msgid "Play"
msgstr "Unsicher"

msgid "Load"
msgstr ""

#~ msgid "Old"
#~ msgstr "Alt"

msgid "{who} found {what}"
msgstr "{what} ging an {who}"
#:
"""
)
RUSSIAN = (
    HEADER.format("UTF-8")
    + """"Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : "
"n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);\\n"

msgid "A life"
msgid_plural "{n} lives"
msgstr[0] "{n} жизнь"
msgstr[1] "{n} жизни"
msgstr[2] "{n} жизней"
"""
)


def game_with(folder, **files):
    for code, content in files.items():
        (folder / f"{code}.po").write_bytes(content if type(content) is bytes else content.encode())
    return Translations(folder, "en")


def test_only_finished_entries_are_used(tmp_path):
    german = game_with(tmp_path, de=GERMAN)
    asked = tr("Open", context="door"), tr("Open"), tr("Play"), tr("Load"), tr("Old"), "Quit"
    shown = ["Öffnen", "Open", "Play", "Load", "Old", "Quit"]
    assert [german.translate(text, "de") for text in asked] == shown


def test_values_stay_text_unless_they_are_messages(tmp_path):
    german = game_with(tmp_path, de=GERMAN)
    found = tr("{who} found {what}", who="{what}", what="Quit")
    assert german.translate(found, "de") == "Quit ging an {what}"
    nested = tr("{who} found {what}", who="Al", what=tr("Open", context="door")).upper() + "!"
    assert german.translate(nested, "de") == "ÖFFNEN GING AN AL!"


def test_plurals_follow_the_files_rule(tmp_path):
    russian = game_with(tmp_path, ru=RUSSIAN)
    lives = [russian.translate(tr("A life", "{n} lives", n=n), "ru") for n in (1, 3, 11, 21, -2)]
    assert lives == ["1 жизнь", "3 жизни", "11 жизней", "21 жизнь", "-2 жизни"]


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + GERMAN.encode(),
        GERMAN.replace("\n", "\r\n").encode(),
        GERMAN.replace("\n", "\r").encode(),
        GERMAN.replace("\n", " \t\n").encode(),
        GERMAN.encode("utf-16"),
        GERMAN.encode("utf-16-le"),
        GERMAN.encode("cp1252"),
        GERMAN.replace("UTF-8", "ISO-8859-1").encode("cp1252"),
        GERMAN.replace("UTF-8", "ISO-8859-1").encode(),
        GERMAN.replace("UTF-8", "CHARSET").encode(),
        normalize("NFD", GERMAN).encode(),
        GERMAN.partition("\n\n")[2].encode(),
    ],
    ids=range(12),
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    german = game_with(tmp_path, de=saved)
    assert german.translate(tr("Quit"), "de") == "Schließen… für immer"
    assert german.translate(tr("{who} found {what}", who=1, what=2), "de") == "2 ging an 1"


def test_the_headers_charset_is_believed_but_never_guessed_at(tmp_path):
    stated = game_with(tmp_path, ru=RUSSIAN.replace("UTF-8", "windows-1251").encode("cp1251"))
    assert stated.translate(tr("A life", "{n} lives", n=5), "ru") == "5 жизней"
    with pytest.raises(BadFile, match="Save it as UTF-8"):
        game_with(tmp_path, ru=RUSSIAN.encode("cp1251")).check()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("ging an {who}", "ging an {wer}", r"de.po:2\d.*has no {wer}"),
        ("ging an {who}", "ging an {who.__class__}", "has no {who.__class__}"),
        ("ging an {who}", "ging an {who", "don't pair up"),
        ("ging an {who}", 'ging "an" {who}', "de.po:25: .* bare"),
        ('an {who}"', "an {who}", "de.po:25: .* must end"),
        ("#: game.py:3", "<<<<<<< HEAD", "de.po:5: "),
        ("Content-Type:", "Plural-Forms: nplurals=2; plural=exit(1);", "Plural-Forms"),
    ],
)
def test_a_fault_is_named_and_the_game_goes_on_untranslated(tmp_path, old, new, cause):
    german = game_with(tmp_path, de=GERMAN.replace(old, new))
    with pytest.raises(BadFile, match=cause):
        german.check()
    with pytest.warns(UserWarning, match=cause):
        assert german.translate(tr("{who} found {what}", who=1, what=2), "de") == "1 found 2"


def test_plural_forms_that_the_header_does_not_count_are_a_fault(tmp_path):
    with pytest.raises(BadFile, match="3 plural forms, but the header says 2"):
        game_with(tmp_path, ru=RUSSIAN.replace("Plural-Forms", "X-Forms")).check()


def test_a_region_falls_back_to_its_language(tmp_path):
    (tmp_path / "de-at/LC_MESSAGES").mkdir(parents=True)
    (tmp_path / "de-at/LC_MESSAGES/game.po").write_text('msgid "Play"\nmsgstr "Gemma"\n')
    (tmp_path / "de - Copy.po").write_text("")
    game = game_with(tmp_path, de=GERMAN, pt_BR="")
    assert game.languages == ["en", "de", "de_AT", "pt_BR"]
    shown = [game.translate(text, "de_AT") for text in (tr("Play"), tr("Open", context="door"))]
    assert shown == ["Gemma", "Öffnen"]
    wanted = "de_CH.UTF-8", "de-AT", "pt", "ja", "C", ""
    assert list(map(game.nearest, wanted)) == ["de", "de_AT", "pt_BR", "en", "en", "en"]


def test_the_games_own_file_wins_over_the_engines(tmp_path):
    game = game_with(tmp_path, de='msgid "Back"\nmsgstr "Raus"\n')
    assert [game.translate(tr(text), "de") for text in ("Back", "Resume")] == ["Raus", "Weiter"]


def test_a_wrong_folder_or_code_is_refused(tmp_path):
    with pytest.raises(BadFile, match="Can't find the folder"):
        Translations(tmp_path / "absent", "en")
    with pytest.raises(BadValue, match="not the code of a language"):
        Translations(None, "English")


def test_the_template_has_all_of_the_engines_text():
    found = Extraction()
    home = Path(engine.__file__).parent
    for file in (*home.glob("features/**/*.py"), *home.glob("runtime/**/*.py")):
        if "tr(" in file.read_text("utf-8"):
            found.read(file, file.name)
    listed = {(entry.msgctxt or "", entry.msgid) for entry in read_po(SCREENS / "screens.pot")}
    assert ("", "Resume") in found.entries
    assert found.entries.keys() <= listed


@pytest.mark.parametrize("file", sorted(SCREENS.glob("*.po")), ids=lambda file: file.stem)
def test_the_engines_catalogues_are_whole_marked_and_drawable(file):
    assert len(Catalogue(file)) == len(read_po(SCREENS / "screens.pot"))
    assert "Model-translated" in read_po(file).header
    font, letters = Font.default(), {char for entry in read_po(file) for char in entry.msgstr}
    assert [char for char in letters if font.glyph(char) == font.glyph("\U0010fffd")] == []
