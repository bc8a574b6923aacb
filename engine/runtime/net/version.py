"""Tells versions of a game apart, by the code that decides its state."""

import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from engine.runtime.codec.names import home_folder, home_module
from engine.runtime.definition import GameDefinition

_DECIDING = "assets", "core", "features", "maths", "runtime"
_IMPORTED = re.compile(rb"^\s*(?:from\s+(\w+)|import\s+([\w., ]+))", re.MULTILINE)


class Version(NamedTuple):
    """Two machines can play together if theirs are equal."""

    game: str
    engine: str


_stamped: list[Version] = []


def stamp(version: Iterable[str]) -> None:
    """Use the version that a build was made from, since a build lacks the source."""
    _stamped[:] = [Version(*version)] if version else []


def version_of(game: GameDefinition) -> Version:
    """A hash of the game's Python files, and one of the engine's."""
    if _stamped:
        return _stamped[0]
    home = home_module(game.scene)
    if home.__package__:
        folder = home_folder(home)
        # A hidden folder, such as a virtual environment, is no part of the game.
        files = {
            f for f in folder.rglob("*.py") if "/." not in f"/{f.relative_to(folder).as_posix()}"
        }
    else:
        files = _with_imports(Path(file)) if (file := getattr(home, "__file__", "")) else set()
    shape = repr((game.players, game.size, sorted(game.actions))).encode()
    return Version(_hashed(files, shape), _engine_version())


@cache
def _engine_version() -> str:
    engine = Path(__file__).parents[2]
    return _hashed(file for folder in _DECIDING for file in (engine / folder).rglob("*.py"))


def _with_imports(script: Path) -> set[Path]:
    """A script, and the files beside it that it imports. Its folder may hold anything else."""
    found, waiting = set[Path](), [script]
    while waiting:
        if (file := waiting.pop()) in found or not file.is_file():
            continue
        found.add(file)
        for name in re.findall(rb"\w+", b" ".join(map(b"".join, _IMPORTED.findall(_text(file))))):
            if name != b"engine":
                place = script.parent / name.decode()
                waiting += [place.with_suffix(".py"), *place.rglob("*.py")]
    return found


def _text(file: Path) -> bytes:
    """A file as any system's checkout has it."""
    return file.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def _hashed(files: Iterable[Path], more: bytes = b"") -> str:
    own = (file for file in files if not file.name.startswith((".", "test_")))
    return sha256(b"".join(sorted(sha256(_text(f)).digest() for f in own)) + more).hexdigest()[:16]
