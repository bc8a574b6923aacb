"""The Python that a page runs: Pyodide, the engine and its libraries, trimmed and compiled."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from engine.tools.bundle.web.archives import Files, matches, unzipped, zipped
from engine.tools.bundle.web.bytecode import Library, compiled
from engine.tools.bundle.web.downloads import runtime, wheel
from engine.tools.bundle.web.libraries import (
    DESKTOP_MODULES,
    LATE_STANDARD_MODULES,
    PYODIDE,
    PYTHON,
    RARE_STANDARD_MODULES,
    SITE_PACKAGES,
    Wheel,
)

_ENGINE = Path(__file__).parents[3]
_STANDARD_LIBRARY = f"/lib/python{PYTHON.replace('.', '')}.zip"
_NOTICE = f"""This folder holds Pyodide {PYODIDE}, under the Mozilla Public License 2.0. It includes
CPython, under the Python Software Foundation License. The source and both licences are at
https://github.com/pyodide/pyodide and https://www.python.org. The standard library is trimmed.
In ../data, Hesper is under the MIT License, and each other library's archive holds its licence.
"""
_FOR_DEVELOPERS = ("*/tests/*", "*.pyi", "*.pxd", "*.h", "*/py.typed", "*-info/RECORD")
_RARE_IMPORT = re.compile(
    rf"^[ \t]*(from|import)\b.*\b({'|'.join(RARE_STANDARD_MODULES)})\b".encode(), re.MULTILINE
)


def python_files(wheels: Iterable[Wheel], game: Files) -> tuple[Files, dict[str, bytes]]:
    """The files under runtime/, and a .tar.zst for site-packages of each library, by its name."""
    pyodide = runtime()
    whole = any(_RARE_IMPORT.search(text) for name, text in game.items() if name.endswith(".py"))
    rare = [] if whole else [f"{name}[./]*" for name in RARE_STANDARD_MODULES]
    standard = unzipped(pyodide / "python_stdlib.zip", rare)
    patterns = [f"{name}[./]*" for name in LATE_STANDARD_MODULES]
    late = {name: standard.pop(name) for name in list(standard) if matches(name, patterns)}
    libraries = {
        "python": Library(standard, _STANDARD_LIBRARY, pack=zipped),
        "standard": Library(late, SITE_PACKAGES),
        "engine": Library(engine_files(), SITE_PACKAGES, stripped=False),
    }
    for each in sorted(wheels, key=lambda each: each.name):
        file = wheel(each.name, each.version, each.sha256)
        libraries[each.name] = Library(
            unzipped(file, _FOR_DEVELOPERS + each.unneeded), SITE_PACKAGES
        )
    archives = compiled(libraries)
    # With no packages listed, Pyodide has nothing to ask another host for.
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    # Some hosts give .mjs files a type that browsers refuse to run.
    loader = (pyodide / "pyodide.mjs").read_bytes().replace(b"pyodide.asm.mjs", b"pyodide.asm.js")
    return {
        "runtime/NOTICE.txt": _NOTICE.encode(),
        "runtime/pyodide.js": re.sub(rb"//# sourceMappingURL=.*", b"", loader),
        "runtime/pyodide.asm.js": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "runtime/pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "runtime/pyodide-lock.json": json.dumps(lock).encode(),
        "runtime/python_stdlib.zip": archives.pop("python"),
    }, archives


def engine_files() -> Files:
    """The part of the engine that a page has."""
    paths = {file.relative_to(_ENGINE.parent).as_posix(): file for file in _ENGINE.rglob("*")}
    return {
        name: file.read_bytes()
        for name, file in paths.items()
        if file.is_file() and not matches(name, (*DESKTOP_MODULES, "*/__pycache__/*", "*/.*"))
    }
