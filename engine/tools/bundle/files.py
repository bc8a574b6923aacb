"""Chooses the data files and the optional libraries that go into a build."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path, PureWindowsPath
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from engine.assets.audio.sound import Sound
from engine.assets.fonts.font import Font, is_bmfont
from engine.assets.images.effect import Effect
from engine.assets.images.image import Image
from engine.assets.maps.levels import Levels
from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.paths import beside, find_folder, loaded_files
from engine.assets.sheets.sheet import Sheet
from engine.core.errors import BadFile, HesperError
from engine.features.drawing.material import Material
from engine.tools.bundle.neighbours import neighbours, only_theirs
from engine.tools.bundle.source import GameSource, Module
from engine.tools.loading.discovery import installed_games

INTERNAL = "_internal"
"""The folder, beside the executable, that stands for the game's root."""
MARK = "made-by-hesper-build"
"""The name of a file in `INTERNAL`, an .app's resources or a web build; and a zip's comment."""

_READERS = {
    kind.__name__: kind.load for kind in (Effect, Image, Levels, Material, Sheet, Sound, TiledMap)
}
_PROJECTS = (".ldtk", ".world")
_MAPS = (".tmx", ".tmj", ".json", ".xml")
_SOUNDS = (".wav", ".ogg", ".oga", ".mp3", ".flac", ".opus", ".aif", ".aiff")
_FONTS = (".ttf", ".otf", ".ttc")
_BITMAP_FONTS = (".fnt", ".xml", ".txt", ".bin")
_CODE = (".py", ".pyc", ".pyi", ".pyd", ".so", ".typed")
_NEVER = ("__pycache__", "node_modules", "site-packages", "test", "tests")


def is_ours(path: Path) -> bool:
    """Whether `hesper build` made that folder or zip."""
    if path.is_file() and path.suffix == ".zip":
        with suppress(BadZipFile), ZipFile(path) as archive:
            return archive.comment == MARK.encode()
    places = "", INTERNAL, "Contents/Resources"
    return any(os.path.isfile(path / place / MARK) for place in places)


def place_in_bundle(path: Path, source: GameSource) -> Path:
    """Where a file goes, counted from `INTERNAL`, which also stands in for any distant folder."""
    return Path(os.path.relpath(path, source.root) if source.is_near(path) else "")


def data_files(source: GameSource, modules: Sequence[Module]) -> dict[Path, Path]:
    """The files to ship, by their places in the bundle. Raises `BadFile` for a missing asset."""
    found, assets = set[Path](), set[Path]()
    package = source.root / source.module.partition(".")[0]
    if package.is_dir():
        found |= set(_walk(package, _other_games(source)))
    for module in modules:
        parents = [p for p in module.file.parents if p.is_relative_to(package)]
        folders = [*(parents or [module.file.parent]), source.working_folder]
        named = {_check_load(source, module, folders, *load) for load in module.loads()}
        found.update(filter(Path.is_file, named))
        found.update(_named(source, folders, module.patterns()))
        assets.update(_named(source, folders, {"assets"}))
    others = {text for module in neighbours(source, modules) for text in module.patterns()}
    if theirs := assets.intersection(_named(source, [source.root], others)):
        assets -= only_theirs(assets, theirs, found | {module.file for module in modules})
    found |= assets
    for file in found:
        # Reading a map or a sheet finds the files that it refers to. Other JSON is no mistake.
        for kind in (TiledMap, Sheet) if file.suffix.lower() in _MAPS else ():
            with suppress(HesperError):
                kind.load(file)
        if file.suffix.lower() in _PROJECTS:
            with suppress(HesperError):
                Levels.load(file)
        if file.suffix.lower() in _BITMAP_FONTS and is_bmfont(file):
            with suppress(HesperError):
                Font.load(file)
    resolved = {file.resolve() for file in found}
    places = {}
    for file in sorted(found | (set(loaded_files()) - source.files_before - resolved)):
        if not source.is_near(file):
            raise BadFile(f"{file} is too far from the game to ship. Move it into {source.root}.")
        places[place_in_bundle(file, source)] = file
    return places


def unused_libraries(modules: Sequence[Module], files: Sequence[Path]) -> list[str]:
    """The libraries that the engine imports on demand, and that this game gives it no cause to."""
    words = {word for module in modules for word in module.words()}
    loaders = {loader for module in modules for loader, _, _ in module.loads()}
    used = {
        "soundfile": "Sound" in loaders
        or {"Sound", "from_bytes"} <= words
        or any(file.suffix.lower() in _SOUNDS for file in files),
        "uharfbuzz": "Font" in words or any(file.suffix.lower() in _FONTS for file in files),
        "rapier3d": "RigidBody" in words,
        "babel": any("babel" in name for module in modules for name in module.imports()),
    }
    return [library for library, needed in used.items() if not needed]


def _named(source: GameSource, folders: list[Path], patterns: set[str]) -> Iterator[Path]:
    for parts in filter(None, map(_path_parts, patterns)):
        # As in the game itself, the working folder counts only when the others have nothing.
        matches = (set(_matches(home, parts)) for home in filter(source.is_near, folders))
        yield from filter(source.is_near, next(filter(None, matches), ()))


def _check_load(
    source: GameSource, module: Module, folders: list[Path], loader: str, path: str, line: int
) -> Path:
    """Load an asset now that the game might not ask for until its last level."""
    call = f"{module.file}:{line}:"
    if PureWindowsPath(path).anchor:
        raise BadFile(f"{call} {path!r} won't be on a player's disk. Use a relative path.")
    for folder in folders:
        try:
            frames = find_folder(folder.absolute() / path) if loader == "Sheet" else None
            file = frames or beside(folder / module.file.name, path)
        except BadFile:
            continue
        if file.is_relative_to(source.root) and not folder.is_relative_to(source.root):
            # The root has another name in a bundle, so no path can lead into it from outside.
            better = Path(os.path.relpath(file, folders[0])).as_posix()
            raise BadFile(f"{call} {path!r} is found only from {folder}. Write {better!r}.")
        if loader in _READERS:
            _READERS[loader](file)
        elif loader == "Font" and is_bmfont(file):
            Font.load(file)
        return file
    raise BadFile(f"{call} Can't find {path!r} in {folders[0]}. Check the name, or put it there.")


def _other_games(source: GameSource) -> set[Path]:
    homes = {point.module for point in installed_games().values()}
    others = (home for home in homes if not f"{source.module}.".startswith(f"{home}."))
    return {source.root.joinpath(*home.split(".")) for home in others}


def _path_parts(pattern: str) -> list[str]:
    """The steps of a string that could be a relative path, and says enough to single files out."""
    parts = [part for part in re.split(r"[/\\]", pattern) if part not in ("", ".")]
    if PureWindowsPath(pattern).anchor or not re.search(r"\w", pattern) or "\n" in pattern:
        return []
    if "*" in pattern and len(parts) == 1 and not re.search(r"\.\w+$", pattern):
        return []
    # In f"{HERE}/art/{name}.png", the first part is most likely the module's own folder.
    return parts[1:] if parts[0] == "*" else parts


def _matches(path: Path, parts: Sequence[str]) -> Iterator[Path]:
    if not parts:
        yield from _walk(path, set())
    elif parts[0] == "..":
        yield from _matches(path.parent, parts[1:])
    elif path.is_dir():
        wanted = normalize("NFC", parts[0]).casefold().replace("[", "[[]")
        for entry in path.iterdir():
            if fnmatchcase(normalize("NFC", entry.name).casefold(), wanted) and _is_data(entry):
                yield from _matches(entry, parts[1:])


def _walk(path: Path, skipped: set[Path]) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        inside = {*skipped, path.resolve()}
        for entry in path.iterdir():
            if _is_data(entry) and entry.resolve() not in inside:
                yield from _walk(entry, inside)


def is_private(path: Path) -> bool:
    """Whether it is hidden, an environment, tests or an earlier build, none of which ever ships."""
    environment = any(os.path.exists(path / name) for name in ("pyvenv.cfg", "conda-meta"))
    return path.name.startswith(".") or path.name in _NEVER or environment or is_ours(path)


def _is_data(path: Path) -> bool:
    return path.suffix not in _CODE and not is_private(path)
