"""Works out which libraries a game needs in a page, and gathers their files."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from engine.core.errors import HesperError
from engine.tools.bundle.files import is_private
from engine.tools.bundle.source import Module
from engine.tools.bundle.web.archives import Files, matches, unzipped
from engine.tools.bundle.web.downloads import NoWheel, wheel
from engine.tools.bundle.web.libraries import DESKTOP_ONLY, PYTHON, WHEELS, Wheel

_NATIVE = (".so", ".pyd", ".dll", ".dylib")
_PROVIDED = ("engine", "js", "pyodide", "pyodide_js")
# Pyodide leaves these out of the standard library.
_ABSENT = ("curses", "tkinter", "turtle", "winreg", "winsound", "msvcrt")
_NEVER = (".*", "*/.*", "*__pycache__*", "*.pth", "__editable__*")
# What an installer adds, which may name the folders of the person who builds.
_INSTALLERS = ("*-info/RECORD", "*-info/direct_url.json", "*-info/uv_*")
_MARKERS = {
    "os_name": "posix",
    "platform_machine": "wasm32",
    "platform_system": "Emscripten",
    "python_full_version": f"{PYTHON}.0",
    "python_version": PYTHON,
    "sys_platform": "emscripten",
}
_CURE = "Do without it, or import it inside a try block."


@dataclass(slots=True)
class Dependencies:
    """The engine's wheels that a game needs, and the files of its own libraries."""

    wheels: set[Wheel]
    files: Files = field(default_factory=dict)
    seen: set[tuple[str, str]] = field(default_factory=set)

    def add_distribution(self, name: str, extra: str = "") -> None:
        """Add an installed library and all that it requires. Raises `NoWheel`."""
        name = canonicalize_name(name)
        if ours := [each for each in WHEELS if each.name == name]:
            self.wheels.update(ours)
        if ours or name == "hesper-engine" or (name, extra) in self.seen:
            return
        self.seen.add((name, extra))
        installed = distribution(name)
        paths = {path.as_posix(): Path(path.locate()) for path in installed.files or ()}
        if any(path.endswith(_NATIVE) for path in paths):
            self.files |= unzipped(wheel(name, installed.version))
        else:
            self.files |= _read(paths)
        for needed in map(Requirement, installed.requires or ()):
            if not needed.marker or needed.marker.evaluate(_MARKERS | {"extra": extra}):
                for option in "", *needed.extras:
                    # The game runs here without it, or it is meant for the browser alone.
                    with suppress(PackageNotFoundError):
                        self.add_distribution(needed.name, option)

    def add_import(self, name: str, distributions: Sequence[str]) -> None:
        """Add what `import name` needs. Raises `NoWheel`."""
        if not (spec := find_spec(name)):
            raise NoWheel(f"{name} isn't installed")
        for each in distributions:
            self.add_distribution(each)
        if any(each.module == name for each in WHEELS):
            self.wheels.update(each for each in WHEELS if each.module == name)
        elif not any(re.match(rf"{name}[./]", path) for path in self.files):
            # It is installed for editing, or is simply on the path.
            homes = map(Path, spec.submodule_search_locations or [str(spec.origin)])
            paths = {
                file.relative_to(home.parent).as_posix(): file
                for home in homes
                for file in _walk(home)
            }
            if any(path.endswith(_NATIVE) for path in paths):
                raise NoWheel(f"{name} is compiled, and has no wheel for the browser")
            self.files |= _read(paths)


def find_dependencies(modules: Sequence[Module], data: Sequence[Path]) -> Dependencies:
    """What these modules and data files need. Raises `HesperError` for what no page can have."""
    words = {word for module in modules for word in _words(module)}
    suffixes = {file.suffix.lower() for file in data}
    found = Dependencies(
        {
            each
            for each in WHEELS
            if not (each.words or each.suffixes)
            or words & {*each.words}
            or suffixes & {*each.suffixes}
        }
    )
    provided = {*_PROVIDED, *(module.name.partition(".")[0] for module in modules)}
    provided |= {each.module for each in found.wheels} | (sys.stdlib_module_names - {*_ABSENT})
    owners = None
    for module in modules:
        for word in sorted(module.words() & DESKTOP_ONLY.keys()):
            raise HesperError(
                f"{module.file}: {word} needs {DESKTOP_ONLY[word]}, which has no wheel for the "
                "browser. Do without it, or build for the desktop."
            )
        for name, line, optional in _imports(module.tree):
            if name in provided:
                continue
            owners = owners or packages_distributions()
            more = Dependencies({*found.wheels}, {**found.files}, {*found.seen})
            try:
                if name in _ABSENT:
                    raise NoWheel("the browser's Python lacks it")
                more.add_import(name, owners.get(name, ()))
            except NoWheel as error:
                if not optional:
                    place = f"{module.file}:{line}"
                    raise HesperError(f"{place} imports {name}, but {error}. {_CURE}") from None
            else:
                found = more
                provided.add(name)
    return found


def _words(module: Module) -> set[str]:
    """Its names, and also each `Class.method`, under the class's own name."""
    nodes = list(ast.walk(module.tree))
    names = {node.asname: node.name for node in nodes if isinstance(node, ast.alias)}
    owners = (
        (ast.unparse(node.value).rpartition(".")[2], node.attr)
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.value, (ast.Name, ast.Attribute))
    )
    return module.words() | {f"{names.get(owner, owner)}.{name}" for owner, name in owners}


def _imports(node: ast.AST, optional: bool = False) -> Iterator[tuple[str, int, bool]]:
    """The top name and the line of each import, and whether the game can do without it."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Import(names):
            yield from ((each.name.partition(".")[0], node.lineno, optional) for each in names)
        case ast.ImportFrom(str(module), _, 0):
            yield module.partition(".")[0], node.lineno, optional
        case ast.If(test, _, otherwise) if re.fullmatch(
            r"(\w+\.)?TYPE_CHECKING|__name__ == '__main__'", ast.unparse(test)
        ):
            children = list(otherwise)
        case ast.If(test) if "platform" in ast.unparse(test):
            optional = True
        case ast.Try(handlers=[_, *_]):
            optional = True
        case ast.With([first, *_]) if "suppress(" in ast.unparse(first):
            optional = True
    for child in children:
        yield from _imports(child, optional)


def _walk(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for entry in path.iterdir() if path.is_dir() else ():
        if not is_private(entry):
            yield from _walk(entry)


def _read(paths: dict[str, Path]) -> Files:
    return {
        name: file.read_bytes()
        for name, file in paths.items()
        if file.is_file() and not matches(name, _NEVER + _INSTALLERS)
    }
