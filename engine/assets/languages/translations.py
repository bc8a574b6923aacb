"""The languages that a game comes in, and a message's words in each."""

import locale
import os
import re
import warnings
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine.assets.paths import _callers_folders, find_asset
from engine.core.errors import BadFile, BadValue
from engine.core.message import Message, Wording

if TYPE_CHECKING:
    from engine.assets.languages.catalogue import Catalogue

SCREENS = Path(__file__).with_name("screens")
"""The catalogues of the engine's own screens."""
LANGUAGE_NAME = Wording("English", context="the name of this language")

_CODE = re.compile(r"([a-z]{2,3})((?:[_@-][a-z0-9]{2,8})*)", re.IGNORECASE)


class NoFolder(BadFile):
    """A game names a folder of translations that isn't there."""

    folder: Path


def language_code(name: str) -> str | None:
    """`pt-br` and `pt_BR.UTF-8` as `pt_BR`; None for what isn't the code of a language."""
    if not (found := _CODE.fullmatch(name.partition(".")[0])):
        return None
    parts = re.split("[_@-]", found[2])[1:]
    return "_".join([found[1].lower(), *(p.upper() if len(p) < 4 else p.title() for p in parts)])


def system_language() -> str:
    """The code of the language that the player's system is set to; in a page, the browser."""
    # Its deprecation was withdrawn in Python 3.15. Nothing else gives a code on Windows.
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        return locale.getdefaultlocale(("LC_ALL", "LC_MESSAGES", "LANG"))[0] or ""
    return ""


def po_files(folder: Path) -> dict[str, list[Path]]:
    """Each language's files in a folder: `de.po`, or any under `de/`."""
    found: dict[str, list[Path]] = {}
    for file in sorted(folder.rglob("*.[pP][oO]")):
        code = language_code(file.relative_to(folder).parts[0])
        if code and not file.name.startswith("."):
            found.setdefault(code, []).append(file)
    return found


class Translations:
    """A game's catalogues, over those of the engine's screens. Each is read when first drawn."""

    def __init__(self, folder: str | os.PathLike[str] | None, source: str) -> None:
        if not (code := language_code(str(source))):
            raise BadValue(f"{source!r} is not the code of a language, such as 'en' or 'pt_BR'.")
        self.source = code
        """The language in which the game is written."""
        self.folder = None if folder is None else _find_folder(folder)
        files = po_files(self.folder) if self.folder else {}
        # Finding a file is what makes builds ship it, and live reload watch it.
        self._files = {code: [find_asset(file) for file in own] for code, own in files.items()}
        self.languages = [self.source, *sorted(self._files.keys() - {self.source})]
        self._chains: dict[str, list[Catalogue]] = {}
        self._chosen: dict[str, str] = {}

    @cached_property
    def default(self) -> str:
        """The language for a player who hasn't chosen one."""
        return self.nearest(system_language())

    def nearest(self, wanted: str) -> str:
        """The language to show a player who wants that one."""
        if wanted not in self._chosen:
            family = _family(language_code(wanted) or self.source)
            kin = [code for code in self.languages if _family(code)[-1] == family[-1]]
            exact = [code for code in family if code in self.languages]
            self._chosen[wanted] = [*exact, *kin, self.source][0]
        return self._chosen[wanted]

    def translate(self, text: str, language: str) -> str:
        """A message in one of `languages`, as a plain string. Other text is left as it is."""
        if not isinstance(text, Message):
            return text
        wording, form = text.wording, None
        if wording.context is not None:
            forms = (catalogue.form(wording) for catalogue in self._chain(language))
            form = next(filter(None, forms), None)
        if wording == LANGUAGE_NAME and not form and _family(language)[-1] != "en":
            return language
        return wording.filled(form or wording.source, lambda value: self.translate(value, language))

    def check(self) -> None:
        """Raise `BadFile` for the first file or entry that is faulty."""
        from engine.assets.languages.catalogue import Catalogue

        for files in self._files.values():
            for problem in (problem for file in files for problem in Catalogue(file).problems):
                raise BadFile(problem)

    def _chain(self, language: str) -> "list[Catalogue]":
        if language not in self._chains:
            family = _family(language)
            own = [file for code in family for file in self._files.get(code, ())]
            screens = [file for code in family if (file := SCREENS / f"{code}.po").is_file()]
            read = map(_read, own + screens)
            self._chains[language] = [catalogue for catalogue in read if catalogue]
        return self._chains[language]


def _find_folder(path: str | os.PathLike[str]) -> Path:
    """It is looked for where `find_asset` looks for a file."""
    homes = [*_callers_folders(), Path.cwd()]
    for folder in (home / path for home in homes):
        if folder.is_dir():
            return folder.resolve()
    error = NoFolder(
        f"Can't find the folder {path!r} in {homes[0]}. Check the name, "
        "or start a language with hesper translate --add."
    )
    error.folder = homes[0] / path
    raise error


def _family(code: str) -> list[str]:
    """`zh_Hant_TW`, `zh_Hant`, `zh`."""
    parts = code.split("_")
    return ["_".join(parts[:count]) for count in range(len(parts), 0, -1)]


def _read(file: Path) -> "Catalogue | None":
    """A fault only warns: the language is kept, so an error would end every later run too."""
    from engine.assets.languages.catalogue import Catalogue

    try:
        catalogue = Catalogue(file)
    except BadFile as error:
        warnings.warn(f"{error} Its text is shown untranslated.", stacklevel=1)
        return None
    for problem in catalogue.problems:
        warnings.warn(f"{problem} It is shown untranslated.", stacklevel=1)
    return catalogue
