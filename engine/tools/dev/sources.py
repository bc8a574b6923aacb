"""A game's own modules, and loading them all again."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType

from engine.core.errors import NotFound
from engine.runtime.game import Game
from engine.tools.loading.guard import load_unplayed

_ENGINE = Path(__file__).resolve().parents[2]


class Sources:
    """The modules in a game's top package; or for a single file, those in its folder."""

    def __init__(self, game: Game) -> None:
        from engine.tools.loading.homes import home_of

        # A script may make its game anywhere, even inside the call to main.
        home, self._attribute = home_of(game) or (sys.modules["__main__"], "game")
        if not getattr(home, "__file__", None):
            raise NotFound("--dev needs the game to be in a file. Save it as one, and run that.")
        self._name, self._spec = home.__name__, home.__spec__
        self._file = Path(str(home.__file__)).resolve()
        self._root = self._file.parent
        while (self._root / "__init__.py").exists() and (
            self._root.parent / "__init__.py"
        ).exists():
            self._root = self._root.parent
        self.files: set[Path] = set()
        """Every source file that the game has loaded, or tried to."""
        self.modules()

    def modules(self) -> dict[str, ModuleType]:
        """The game's modules that are loaded now, by name."""
        found = {}
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            is_launcher = name == "__main__" and name != self._name
            if file and not is_launcher and self._note(file):
                found[name] = module
        return found

    @contextmanager
    def reloaded(self, changed: set[Path]) -> Iterator[Game]:
        """The game from fresh modules. If that or the block fails, the old ones are put back."""
        for file in changed & self.files:
            # Cached bytecode misses an edit that keeps the size and comes within a second.
            with suppress(OSError):
                Path(importlib.util.cache_from_source(str(file))).unlink()
        importlib.invalidate_caches()
        old = self.modules()
        for name in old:
            del sys.modules[name]
        try:
            yield self._load()
        except BaseException as error:
            for name in self.modules():
                del sys.modules[name]
            sys.modules.update(old)
            for frame in traceback.extract_tb(error.__traceback__):
                self._note(frame.filename)
            if isinstance(error, SyntaxError) and error.filename:
                self._note(error.filename)
            raise
        self.modules()

    def _load(self) -> Game:
        loaded = load_unplayed(
            lambda: importlib.import_module(self._name) if "." in self._name else self._run_file()
        )
        game = loaded if isinstance(loaded, Game) else getattr(loaded, self._attribute, None)
        if not isinstance(game, Game):
            name = self._attribute
            raise NotFound(f"{self._file.name} has no game now. Define one: {name} = Game(...).")
        return game

    def _run_file(self) -> ModuleType:
        module = importlib.util.module_from_spec(self._spec) if self._spec else ModuleType("")
        module.__name__, module.__file__ = self._name, str(self._file)
        sys.modules[self._name] = module
        exec(compile(self._file.read_bytes(), self._file, "exec"), vars(module))
        return module

    def _note(self, name: str) -> bool:
        """Whether the file is the game's, in which case it joins `files`."""
        if not name.lower().endswith(".py"):
            return False
        file = _resolved(name)
        if not file.is_relative_to(self._root):
            return False
        # A game's folder may hold its virtual environment, the engine, or even Python.
        others = (_ENGINE, _resolved(sys.prefix), _resolved(sys.base_prefix))
        if "site-packages" in file.relative_to(self._root).parts or any(
            file.is_relative_to(other) and not self._root.is_relative_to(other) for other in others
        ):
            return False
        self.files.add(file)
        return True


@cache
def _resolved(name: str) -> Path:
    return Path(name).resolve()
