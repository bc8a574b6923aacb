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
    """The installed game of that name, or the game in a file, a package or a project's folder."""
    games, path = installed_games(), Path(target)
    for name, point in games.items():
        if name.casefold() == target.casefold():
            return game_in(point.load(), f"The entry point {point.value}")
    if target == "." and not (path / "__init__.py").is_file():
        return project_game(Path.cwd())[0]
    if path.suffix.lower() == ".py" or (path / "__init__.py").is_file():
        return game_in(load_unplayed(lambda: import_path(path)), target)
    if (path / "pyproject.toml").is_file():
        return project_game(path.resolve())[0]
    if Path(f"{target}.py").is_file():
        raise NotFound(f"There is no game {target!r}. Did you mean {target}.py?")
    raise NotFound(f"There is no game {target!r}. {choices(target, games)} Or give a .py file.")


def project_game(folder: Path) -> tuple[Game, Path]:
    """The game that the nearest pyproject.toml lists, and that file's folder."""
    import tomllib

    cure = "Name the game or its FILE.py."
    files = (place / "pyproject.toml" for place in (folder, *folder.parents))
    file = next(filter(Path.is_file, files), None)
    if file is None:
        raise NotFound(f"There is no pyproject.toml here. {cure}")
    try:
        project = tomllib.loads(file.read_text("utf-8-sig")).get("project", {})
    except ValueError as error:
        raise BadFile(f"{file} can't be read: {error}. Correct it.") from None
    games = project.get("entry-points", {}).get("hesper.games", {})
    if len(games) != 1:
        raise NotFound(f"{file} lists {', '.join(games) or 'no hesper.games entry point'}. {cure}")
    [(name, value)] = games.items()
    point = EntryPoint(name, value, "hesper.games")
    # The project's files come first, so that it needn't be installed, nor its copy be up to date.
    sys.path[:0] = str(file.parent), str(file.parent / "src")
    try:
        game = point.load()
    except (ModuleNotFoundError, AttributeError) as error:
        raise NotFound(f"{value} can't be loaded: {error}. Check {file}.") from None
    if not isinstance(game, Game):
        raise NotFound(f"{value} is not a Game. Correct the entry point in {file}.")
    return game, file.parent


def import_path(path: Path) -> ModuleType:
    """Import a file, or a package's folder, under the name that it has for its own imports."""
    if not path.exists():
        from difflib import get_close_matches

        near = get_close_matches(str(path), map(str, path.parent.glob("*.py")), n=1, cutoff=0.8)
        cure = f"Did you mean {near[0]}?" if near else "Check the name and the working folder."
        raise BadFile(f"{path} doesn't exist. {cure}")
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
