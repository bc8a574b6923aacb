"""Finds games: those that are installed, and those in a file."""

import importlib
import importlib.util
import sys
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType

from engine.core.errors import BadFile, NotFound, choices
from engine.runtime.game import Game
from engine.tools.loading.guard import game_in, load_unplayed


def installed_games() -> dict[str, EntryPoint]:
    """The entry points of the group `hesper.games`, by name."""
    return {point.name: point for point in sorted(entry_points(group="hesper.games"))}


def load_game(target: str) -> Game:
    """The installed game of that name, or the game in a Python file or package folder."""
    games, path = installed_games(), Path(target)
    for name, point in games.items():
        if name.casefold() == target.casefold():
            return game_in(point.load(), f"The entry point {point.value}")
    if path.suffix.lower() == ".py" or (path / "__init__.py").is_file():
        return game_in(load_unplayed(lambda: import_path(path)), target)
    raise NotFound(f"There is no game {target!r}. {choices(target, games)} Or give a .py file.")


def import_path(path: Path) -> ModuleType:
    """Import a file, or a package's folder, under the name that it has for its own imports."""
    if not path.exists():
        raise BadFile(f"{path} doesn't exist. Check the name and the working folder.")
    path = path.resolve()
    path = path.parent if path.stem in ("__init__", "__main__") and _in_package(path) else path
    root, parts = path.parent, [path.stem if path.is_file() else path.name]
    while (root / "__init__.py").is_file():
        root, parts = root.parent, [root.name, *parts]
    sys.path.insert(0, str(root))
    if path.is_dir() or len(parts) > 1:
        return importlib.import_module(".".join(parts))
    taken = getattr(sys.modules.get(parts[0]), "__file__", path)
    if parts[0] in sys.stdlib_module_names or Path(taken or "").resolve() != path:
        raise BadFile(f"{path.name} would hide the module {parts[0]}. Rename the file.")
    loader = importlib.machinery.SourceFileLoader(parts[0], str(path))
    spec = importlib.util.spec_from_file_location(parts[0], path, loader=loader)
    assert spec is not None
    module = sys.modules[parts[0]] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _in_package(file: Path) -> bool:
    return (file.parent / "__init__.py").is_file()
