"""Tells apart the files of single-file games that share one `assets` folder."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from engine.tools.bundle.source import GameSource, Module

_BETWEEN_NAMES = re.compile(r"""[/\\"'<>=,\t\r\n]""")
_SNIFFED = 1024


def neighbours(source: GameSource, own: Sequence[Module]) -> Iterator[Module]:
    """The other games in the folder of a game that is one file."""
    files = {module.file for module in own}
    if source.root / f"{source.module}.py" not in files:
        return
    for file in sorted(set(source.root.glob("*.py")) - files):
        with suppress(SyntaxError, ValueError, OSError):
            module = Module(file.stem, file, ast.parse(file.read_bytes()))
            is_game = "Game" in module.words() and not file.stem.startswith("test")
            if is_game and source.module not in module.imports():
                yield module


def only_theirs(shared: set[Path], theirs: set[Path], ours: set[Path]) -> set[Path]:
    """The shared files that other games' code leads to, and that nothing of this game's mentions.

    A file that no game names may be this one's, so it counts as such.
    """
    taken = _with_mentioned(theirs, shared)
    return shared - _with_mentioned(ours | (shared - taken), shared)


def _with_mentioned(files: set[Path], among: set[Path]) -> set[Path]:
    """The files, and those that they name, as a map names its tilesets."""
    found, fresh = set[Path](), files
    while fresh:
        found |= fresh
        words = {word for file in fresh for word in _words_in(file)}
        fresh = {f for f in among - found if {f.name.casefold(), f.stem.casefold()} & words}
    return found


def _words_in(file: Path) -> Iterator[str]:
    with file.open("rb") as stream:
        start = stream.read(_SNIFFED)
        is_wide = start.startswith((b"\xff\xfe", b"\xfe\xff"))
        if is_wide or b"\0" not in start:
            text = (start + stream.read()).decode("utf-16" if is_wide else "utf-8", "replace")
            words = set(_BETWEEN_NAMES.split(text.casefold()))
            # In code, a word without an extension is most likely a variable.
            yield from (word.strip() for word in words if "." in word or file.suffix != ".py")
