"""Finds the game to build, and reads its code for the modules and files that it needs."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import resolve_name
from pathlib import Path
from pkgutil import iter_modules

from engine.assets.paths import loaded_files
from engine.core.errors import NotFound
from engine.runtime.game import Game
from engine.tools.loading.discovery import load_game, project_game
from engine.tools.loading.homes import home_of

_LOADERS = ("Effect", "Font", "Image", "Levels", "Material", "Sheet", "Sound", "TiledMap")
_PATH_CALLS = ("Path", "join", "joinpath", "listdir", "scandir", "walk", "with_name")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[0-9]*[sd]")


@dataclass(frozen=True, slots=True)
class Module:
    """One file of a game's own code."""

    name: str
    file: Path
    tree: ast.Module

    def words(self) -> set[str]:
        """The names and attributes that it mentions."""
        fields = {ast.Name: "id", ast.Attribute: "attr", ast.alias: "name"}
        return {getattr(n, fields[type(n)]) for n in ast.walk(self.tree) if type(n) in fields}

    def patterns(self) -> set[str]:
        """Its strings, with * for each part that is filled in later. Some may name files.

        A bare word such as "Music" counts only where it is used as a path is.
        """
        paths = {_as_pattern(part) for node in ast.walk(self.tree) for part in _path_uses(node)}
        return {
            text for text in _patterns(self.tree) if text in paths or re.search(r"[./\\]", text)
        }

    def loads(self) -> Iterator[tuple[str, str, int]]:
        """The loader, path and line of each call like `Image.load("x.png")` outside any `try`."""
        imported = {
            alias.asname or alias.name: alias.name
            for node in ast.walk(self.tree)
            if isinstance(node, ast.ImportFrom) and node.module == "engine"
            for alias in node.names
        }
        constants = {
            node.targets[0].id: node.value
            for node in self.tree.body
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }
        for call in _unguarded_calls(self.tree):
            first, dot, rest = ast.unparse(call.func).partition(".")
            name = rest if first == "engine" else imported.get(first, "") + dot + rest
            path = next(iter(call.args), None)
            path = constants.get(path.id) if isinstance(path, ast.Name) else path
            is_loader = name == "find_asset" or name in [f"{kind}.load" for kind in _LOADERS]
            if is_loader and isinstance(path, ast.Constant) and isinstance(path.value, str):
                yield name.removesuffix(".load"), path.value, call.lineno

    def imports(self) -> Iterator[str]:
        """The dotted names that it imports, at any depth. Some are not modules."""
        package = self.name if self.file.stem == "__init__" else self.name.rpartition(".")[0]
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in node.names)


@dataclass(frozen=True, slots=True)
class GameSource:
    """A game, and where its code is."""

    game: Game
    module: str
    attribute: str
    root: Path
    """The folder from which `module` is imported."""
    working_folder: Path
    modules_before: frozenset[str]
    files_before: frozenset[Path]
    """What this process had loaded before the game, and so is not the game's."""

    def is_near(self, path: Path) -> bool:
        """Whether a bundle has room for it: it has one folder above the root, and no more."""
        return path.is_relative_to(self.root.parent)

    def modules(self) -> list[Module]:
        """The game's own modules: those loaded by now, and all that those import."""
        top = self.module.partition(".")[0]
        installed = "site-packages" in self.root.parts
        found: dict[str, Module] = {}
        waiting = [self.module, *(sys.modules.keys() - self.modules_before)]
        while waiting:
            name = waiting.pop()
            first = name.partition(".")[0]
            if not name or name in found or first == "engine" or (installed and first != top):
                continue
            waiting.append(name.rpartition(".")[0])
            stem = self.root.joinpath(*name.split("."))
            for file in stem / "__init__.py", stem.with_name(f"{stem.name}.py"):
                if file.is_file() and name not in found:
                    found[name] = Module(name, file, ast.parse(file.read_bytes(), file))
                    waiting += found[name].imports()
                    if "import_module" in found[name].words() and (self.root / first).is_dir():
                        waiting += self._modules_under(file.parent)
        return [found[name] for name in sorted(found)]

    def _modules_under(self, folder: Path) -> Iterator[str]:
        prefix = ".".join(folder.relative_to(self.root).parts)
        for found in iter_modules([folder]):
            if found.name not in ("__main__", "test", "tests"):
                yield f"{prefix}.{found.name}"
                yield from self._modules_under(folder / found.name) if found.ispkg else ()


def find_source(target: str | None) -> GameSource:
    """The game that `hesper play` would find, or else the one in the nearest pyproject.toml."""
    before = frozenset(sys.modules), frozenset(loaded_files())
    game, folder = (load_game(target), Path.cwd()) if target else project_game(Path.cwd())
    if not (home := home_of(game)):
        raise NotFound(f"No module holds {game.title}. Define it at a file's top level.")
    module, attribute = home
    depth = module.__name__.count(".") + hasattr(module, "__path__")
    root = Path(str(module.__file__)).resolve().parents[depth]
    return GameSource(game, module.__name__, attribute, root, folder.resolve(), *before)


def _unguarded_calls(node: ast.AST) -> Iterator[ast.Call]:
    if isinstance(node, ast.Call):
        yield node
    if not (isinstance(node, ast.Try) and node.handlers):
        for child in ast.iter_child_nodes(node):
            yield from _unguarded_calls(child)


def _path_uses(node: ast.AST) -> Sequence[ast.AST]:
    match node:
        case ast.BinOp(left, ast.Div(), right):
            return left, right
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if name in _PATH_CALLS:
            return arguments
        case ast.Assign([ast.Name(name)], value) if name.isupper():
            return [value]
    return ()


def _patterns(node: ast.AST) -> Iterator[str]:
    if (text := _as_pattern(node)) != "*":
        yield text
    # The fixed parts of an f-string are not whole names.
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from _patterns(child)


def _as_pattern(node: ast.AST) -> str:
    match node:
        case ast.Constant(str() as text):
            return _PLACEHOLDER.sub("*", text)
        case ast.JoinedStr(parts):
            return re.sub(r"\*+", "*", "".join(map(_as_pattern, parts)))
        case ast.BinOp(left, ast.Add(), right):
            return re.sub(r"\*+", "*", _as_pattern(left) + _as_pattern(right))
    return "*"
