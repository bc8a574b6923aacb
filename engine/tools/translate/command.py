"""Writes a game's template, and brings each language's .po file up to date with it."""

import os
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import polib
from babel import Locale, UnknownLocaleError
from babel.messages.plurals import get_plural

from engine.assets.languages.catalogue import Catalogue, read_po
from engine.assets.languages.translations import (
    LANGUAGE_NAME,
    SCREENS,
    NoFolder,
    language_code,
    po_files,
)
from engine.core.errors import BadFile, BadValue
from engine.features.ui.options import action_name
from engine.runtime.controls import DEFAULT_ACTIONS
from engine.tools.bundle.source import GameSource, find_source
from engine.tools.translate.extraction import Extraction

_FOLDER = "locales"
_HEADERS = {
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
}


def translate(target: str | None, add: Sequence[str] = ()) -> None:
    """Extract a game's strings, update its .po files, and start one for each language in `add`.

    Raises `HesperError`, with no file changed, for an unknown language or a broken file.
    """
    locales = [_locale(name) for name in add]
    try:
        source = find_source(target)
    except NoFolder as error:
        if not add:
            raise
        _write(error.folder / "messages.pot", polib.POFile())
        source = find_source(target)
    game, found = source.game, _extract(source)
    known = game.translations.folder if game.translations else None
    folder = known or _home(source) / _FOLDER
    files = {file: (code, read_po(file)) for code, own in po_files(folder).items() for file in own}
    for code, locale in locales:
        if all(code != other for other, _ in files.values()):
            files[folder / f"{code}.po"] = code, _new_catalogue(game.title, code, locale)

    print(*found.warnings, sep="\n", end="\n" * bool(found.warnings))
    template = _catalogue(game.title, list(found.entries.values()))
    _write(folder / "messages.pot", template)
    print(f"{os.path.relpath(folder / 'messages.pot')}: {len(template)} messages")
    for file, (code, entries) in files.items():
        _update(entries, template, code)
        _write(file, entries)
        catalogue, total = Catalogue(file), sum(not entry.obsolete for entry in entries)
        print(*catalogue.problems, sep="\n", end="\n" * bool(catalogue.problems))
        print(f"{os.path.relpath(file)}: {len(catalogue)} of {total} translated")
    if not known:
        print(f'Now give the game its languages: Game(..., translations="{_FOLDER}").')


def _home(source: GameSource) -> Path:
    return next(module.file for module in source.modules() if module.name == source.module).parent


def _extract(source: GameSource) -> Extraction:
    found = Extraction()
    note = 'Not "English": what the options screen calls your language, in that language.'
    found.add(LANGUAGE_NAME.text, context=LANGUAGE_NAME.context or "", note=note)
    for module in sorted(source.modules(), key=lambda module: module.name):
        found.read(module.file, Path(os.path.relpath(module.file, source.root)).as_posix())
    for action in source.game.actions:
        if action not in DEFAULT_ACTIONS:
            found.add(action_name(action), context="action")
    if source.game.effect:
        found.add(source.game.effect.name)
    return found


def _locale(name: str) -> tuple[str, Locale]:
    try:
        code = language_code(name) or ""
        return code, Locale.parse(code)
    except (UnknownLocaleError, ValueError):
        raise BadValue(f"{name!r} is not the code of a language, such as de or pt_BR.") from None


def _catalogue(title: str, entries: list[polib.POEntry]) -> polib.POFile:
    catalogue = polib.POFile()
    catalogue.metadata = {"Project-Id-Version": " ".join(title.split()), **_HEADERS}
    catalogue.extend(entries)
    return catalogue


def _new_catalogue(title: str, code: str, locale: Locale) -> polib.POFile:
    name = locale.get_display_name() or code
    entry = polib.POEntry(
        msgid=LANGUAGE_NAME.text, msgctxt=LANGUAGE_NAME.context, msgstr=name[0].upper() + name[1:]
    )
    catalogue = _catalogue(title, [entry])
    catalogue.metadata |= {"Language": code, "Plural-Forms": get_plural(locale).plural_forms}
    return catalogue


def _update(entries: polib.POFile, template: polib.POFile, code: str) -> None:
    """Merge as msgmerge does. A translation that is no longer used stays, as a comment."""
    wanted = deepcopy(template)
    has_screens = code.startswith("en") or (SCREENS / f"{code.partition('_')[0]}.po").is_file()
    keys = {(entry.msgctxt, entry.msgid) for entry in wanted}
    for screen in read_po(SCREENS / "screens.pot"):
        own = entries.find(screen.msgid, msgctxt=screen.msgctxt)
        if (screen.msgctxt, screen.msgid) not in keys and (own or not has_screens):
            screen.comment = "One of the engine's own screens."
            wanted.append(screen)
    before = {(entry.msgctxt or None, entry.msgid): entry for entry in entries}
    rule = entries.metadata.get("Plural-Forms", "").replace(" ", "").partition("nplurals=")[2][:1]
    for entry in wanted:
        entry.msgstr_plural = dict.fromkeys(range(int(rule) if rule.isdigit() else 2), "")
        if old := before.pop((entry.msgctxt, entry.msgid), None):
            _carry_over(old, entry)
        if not entry.msgid_plural:
            entry.msgstr_plural = {}
    for old in before.values():
        old.obsolete, old.occurrences = True, []
    kept = [old for old in before.values() if old.msgstr or any(old.msgstr_plural.values())]
    entries[:] = [*wanted, *kept]
    entries.metadata |= _HEADERS


def _carry_over(old: polib.POEntry, new: polib.POEntry) -> None:
    new.tcomment = old.tcomment
    new.msgstr = "" if new.msgid_plural else old.msgstr or old.msgstr_plural.get(0, "")
    new.msgstr_plural |= old.msgstr_plural or {0: old.msgstr}
    is_outdated = old.msgid_plural != new.msgid_plural and old.translated()
    if old.fuzzy or is_outdated:
        new.flags = ["fuzzy", *new.flags]


def _write(file: Path, entries: polib.POFile) -> None:
    # Written beside and renamed, so that a full disk loses no translator's work.
    draft = file.with_name(f".{file.name}.new")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(str(entries).encode())
        draft.replace(file)
    except OSError as error:
        raise BadFile(f"{file} can't be written: {error.strerror}.") from None
