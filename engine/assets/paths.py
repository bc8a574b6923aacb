"""Finding a game's files, and loading each of them once."""

import os
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import wraps
from pathlib import Path, PureWindowsPath
from types import FrameType
from typing import Any, Concatenate, ParamSpec, TypeVar
from unicodedata import normalize

from engine.assets.caches import RecentlyUsed
from engine.assets.origins import note_origin
from engine.core.errors import BadFile, BadType

P = ParamSpec("P")
T = TypeVar("T")
_Stamps = dict[Path, tuple[int, int] | None]

_MOST_FOLDERS, _MOST_NAMES = 50, 500
"""How far the search for a misspelt file's name goes."""

_loaded: RecentlyUsed[Any] = RecentlyUsed(256 << 20)
_found: dict[Path, None] = {}
_listed: set[Path] = set()
_being_read: ContextVar[tuple[_Stamps, ...]] = ContextVar("being_read", default=())


def find_asset(path: str | os.PathLike[str]) -> Path:
    """The file that a game means by `path`, resolved. Raises `BadFile` if there is none.

    A relative path is looked for beside the game's module that made the call, then in that
    module's parent packages, then in the working folder. Backslashes, letter case and the
    Unicode form of accents needn't match the disk.
    """
    wanted, folders = _search(path)
    for folder in folders:
        if file := _locate(folder, wanted):
            return file
    name = os.fspath(path)
    if find_folder(path):
        raise BadFile(f"{name!r} is a folder. Name a file in it, or give it to Sheet.load.")
    places = wanted.parent if wanted.is_absolute() else ", ".join(map(str, dict.fromkeys(folders)))
    near = _nearest_file(wanted, folders)
    cure = f"Did you mean {near!r}?" if near else "Check the name, or put the file there."
    raise BadFile(f"Can't find {name!r} in {places}. {cure}")


def find_folder(path: str | os.PathLike[str]) -> Path | None:
    """The folder that a game means by `path`, resolved; None if `find_asset` meets a file first."""
    wanted, folders = _search(path)
    for folder in folders if os.fspath(path) else ():
        if os.path.exists(found := _on_disk(folder, wanted, os.path.exists)):
            return found.resolve() if found.is_dir() else None
    return None


def list_folder(folder: Path) -> list[Path]:
    """What is in a folder of assets, in order. `listed_folders` then has the folder."""
    _listed.add(folder)
    return [folder / name for name in sorted(os.listdir(folder))]


def listed_folders() -> set[Path]:
    """The folders in which a new file would change what the game has loaded."""
    return set(_listed)


def beside(base_file: Path, reference: str) -> Path:
    """The file that `base_file` means by `reference`, resolved. Raises `BadFile` if there is none.

    It is as forgiving as `find_asset`. An absolute path from someone else's disk is also tried as
    a bare name beside `base_file`.
    """
    folder, wanted = base_file.parent, _as_path(reference)
    file = _locate(folder, wanted)
    if not file and PureWindowsPath(reference).anchor:
        file = _locate(folder, Path(wanted.name))
    if not file:
        raise BadFile(
            f"{base_file}: can't find {reference!r}, looking from {folder}. "
            "Put the file there, or correct the reference."
        )
    return file


def load_once(
    load: Callable[Concatenate[Path, P], T],
) -> Callable[Concatenate[str | os.PathLike[str], P], T]:
    """Decorate `load(path, ...)` so that it runs once for each file and (hashable) arguments.

    The path goes through `find_asset`. `load` runs again once that file has changed, or any file
    that it found on the way, such as a sheet's image, or once its result has made room for
    others and nothing else holds it. If it fails on a file that is meant for the loader of
    another class than the one that it returns, or for none, the error says what the file is.
    """
    read_from: dict[object, _Stamps] = {}
    gives = load.__annotations__.get("return")

    @wraps(load)
    def loader(path: str | os.PathLike[str], /, *args: P.args, **kwargs: P.kwargs) -> T:
        file = find_asset(path)
        key = load, file, args, tuple(sorted(kwargs.items()))
        value: T | None = _loaded.get(key)
        if value is not None:
            stamps = read_from[key]
            if all(_stamp(used) == stamp for used, stamp in stamps.items()):
                for outer in _being_read.get():
                    outer.update(stamps)
                return value
        stamps = {file: _stamp(file)}
        token = _being_read.set((*_being_read.get(), stamps))
        try:
            value = load(file, *args, **kwargs)
        except BadFile:
            from engine.assets.file_kinds import mistaken

            if message := mistaken(file, getattr(gives, "__name__", str(gives))):
                raise BadFile(message) from None
            raise
        finally:
            _being_read.reset(token)
        note_origin(value, f"{type(value).__name__}.load", file, *args, **kwargs)
        read_from[key] = stamps
        _loaded.put(key, value)
        return value

    return loader


def loaded_files() -> list[Path]:
    """Every asset file that this process has asked for and found, in order of first use."""
    return list(_found)


def _search(path: str | os.PathLike[str]) -> tuple[Path, list[Path]]:
    if not isinstance(path, (str, os.PathLike)):
        raise BadType(f"{path!r} is not a path. Give a file's name as a str or a Path.")
    wanted = _as_path(os.fspath(path))
    return wanted, [Path()] if wanted.is_absolute() else [*_callers_folders(), Path.cwd()]


def _nearest_file(wanted: Path, folders: list[Path]) -> str | None:
    """A file with much the same name: where it was looked for, or in a folder just below."""
    from difflib import get_close_matches

    seen: dict[str, Path] = {}
    for folder in folders:
        below = [Path(name) for name in _names_in(folder)[:_MOST_FOLDERS] if name[0] not in "._"]
        for place in (wanted.parent, *([] if wanted.is_absolute() else [Path(), *below])):
            for name in _names_in(folder / place):
                seen.setdefault(name.casefold(), place / name)
    name = wanted.name.casefold()
    same_stem = [other for other in seen if Path(other).stem == Path(name).stem and "." in other]
    same_kind = [other for other in seen if other.endswith(Path(name).suffix)]
    close = get_close_matches(name, same_kind, n=1, cutoff=0.85)
    same_stem = [other for other in same_stem if not other.endswith(".py")]
    near = [other for other in (*{name} & seen.keys(), *same_stem, *close) if seen[other] != wanted]
    return seen[near[0]].as_posix() if near else None


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))[:_MOST_NAMES]
    except (OSError, ValueError):
        return []


def _as_path(name: str) -> Path:
    return Path(name.replace("\\", "/"))


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _callers_folders() -> Iterator[Path]:
    frame: FrameType | None = sys._getframe()
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] == "engine":
        frame = frame.f_back
    if not frame or not (source := frame.f_globals.get("__file__")):
        return
    folder = Path(source).absolute().parent
    yield folder
    # A frozen game has no __init__.py on disk; a file run by its path has no package name.
    depth = (frame.f_globals.get("__package__") or "").count(".")
    for level, parent in enumerate(folder.parents):
        if level >= depth and not os.path.isfile(parent / "__init__.py"):
            return
        yield parent


def _on_disk(folder: Path, wanted: Path, is_there: Callable[[Path], bool]) -> Path:
    file = folder / wanted
    if not is_there(file):
        parts = file.absolute().parts
        file = Path(parts[0])
        for part in parts[1:]:
            file /= part if os.path.exists(file / part) else _spelling_on_disk(file, part)
    return file


def _locate(folder: Path, wanted: Path) -> Path | None:
    file = _on_disk(folder, wanted, os.path.isfile)
    if not os.path.isfile(file):
        return None
    file = file.resolve()
    _found[file] = None
    for stamps in _being_read.get():
        stamps.setdefault(file, _stamp(file))
    return file


def _spelling_on_disk(folder: Path, name: str) -> str:
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return name
    folded = _folded(name)
    return min((entry for entry in names if _folded(entry) == folded), default=name)


def _folded(name: str) -> str:
    return normalize("NFD", name).casefold()
