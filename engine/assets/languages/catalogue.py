"""One .po file: its translations, and its language's rule for plurals."""

import codecs
import gettext
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

import polib

from engine.core.errors import BadFile, BadValue
from engine.core.message import Wording, pieces

MAX_BYTES = 16 << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# polib ends a line at each of these, even inside a string.
_NOT_LINE_ENDS = str.maketrans(dict.fromkeys("\v\x85\u2028\u2029", "\\n") | {"\f": "", "\x1a": ""})
# polib drops the last entry if an empty comment follows it.
_LAST = '\nmsgid "\\tlast"\nmsgstr ""\n'


class Catalogue:
    """What a .po file translates. An entry that is empty, fuzzy or faulty is left out."""

    def __init__(self, file: Path) -> None:
        self.problems: list[str] = []
        """A line for each entry that was left out for a fault."""
        self._forms: dict[tuple[str, str], list[str]] = {}
        entries = read_po(file)
        count, self._choose = _plural_rule(file, entries.metadata)
        for entry in entries.translated_entries():
            forms = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
            if fault := _fault(entry, forms, count):
                self.problems.append(f"{file}:{entry.linenum}: {entry.msgid!r:.40} {fault}.")
            else:
                key = entry.msgctxt or "", normalize("NFC", entry.msgid)
                self._forms[key] = [normalize("NFC", form) for form in forms]

    def __len__(self) -> int:
        return len(self._forms)

    def form(self, wording: Wording) -> str | None:
        """The translation, with its placeholders, or None if there is none."""
        forms = self._forms.get((wording.context or "", normalize("NFC", wording.text)))
        if not forms:
            return None
        with suppress(IndexError, ZeroDivisionError):
            return forms[0 if wording.n is None else self._choose(abs(wording.n))]
        return None


def read_po(file: Path) -> polib.POFile:
    """A file's entries, in whatever encoding it was saved. Raises `BadFile` for a broken one."""
    try:
        if file.stat().st_size > MAX_BYTES:
            raise BadFile(f"{file} is over {MAX_BYTES >> 20} MiB. Split it.")
        text = _decoded(file, file.read_bytes())
    except OSError as error:
        raise BadFile(f"{file} can't be read: {error.strerror}.") from None
    text = text.translate(_NOT_LINE_ENDS).replace("\r\r\n", "\n")
    for number, row in enumerate(text.splitlines(), 1):
        # polib would take the last letter for the closing quote.
        if (row := row.strip()).startswith(("msg", '"')) and not re.search(r'".*"$', row):
            raise BadFile(f'{file}:{number}: This line must end with a ".')
    try:
        entries = polib.pofile(text + _LAST, encoding="utf-8")
    except (OSError, ValueError) as error:
        line = re.search(r"line (\d+)", str(error))
        place = f"{file}:{line[1]}" if line else file
        cause = 'has a bare ". Write \\"' if "quote" in str(error) else "isn't valid in a .po file"
        raise BadFile(f"{place}: This line {cause}.") from None
    entries.pop()
    return entries


def _decoded(file: Path, data: bytes) -> str:
    # An editor that saves in another encoding leaves the header as it was, so that comes last.
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    if not marked and b"\0" in data[:4]:
        marked = ["utf-16-be" if data.startswith(b"\0") else "utf-16-le"]
    stated = re.search(rb"charset=([\w.:-]+)", data)
    charset = stated[1].decode() if stated else "cp1252"
    if re.fullmatch(r"(?i)iso.?8859.?1|latin.?1|utf.?8|charset", charset):
        # What Windows calls ANSI is this only in the west; elsewhere it would be garbled.
        western = not re.search(rb"[\xc0-\xff]{4}", data)
        charset = "cp1252" if western else "utf-8"
    for encoding in marked or ["utf-8", charset]:
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    raise BadFile(f"{file} isn't in the encoding that its header states. Save it as UTF-8.")


def _plural_rule(file: Path, headers: dict[str, str]) -> tuple[int, Callable[[int], int]]:
    rule = next((value for name, value in headers.items() if name.lower() == "plural-forms"), "")
    if not rule or "EXPRESSION" in rule:
        rule = "nplurals=2; plural=n != 1"
    if found := re.search(r"nplurals\s*=\s*(\d)\s*;\s*plural\s*=([^;]+)", rule):
        with suppress(ValueError):
            return int(found[1]), gettext.c2py(found[2].strip())
    raise BadFile(f'{file}: Its Plural-Forms is not like "nplurals=2; plural=(n != 1);".')


def _fault(entry: polib.POEntry, forms: list[str], count: int) -> str | None:
    if entry.msgid_plural and not len(set(forms)) <= count <= len(forms):
        return f"has {len(forms)} plural forms, but the header says {count}"
    try:
        known = _names(entry.msgid) | _names(entry.msgid_plural)
    except BadValue:
        return None  # Its braces are only text.
    known |= {"n"} if entry.msgid_plural else set()
    try:
        unknown = {name for form in forms for name in _names(form)} - known if known else set()
    except BadValue:
        return "is translated with braces that don't pair up"
    return f"has no {{{min(unknown)}}}, which its translation uses" if unknown else None


def _names(form: str) -> set[str]:
    return {name for _, name, _ in pieces(form) if name is not None}
