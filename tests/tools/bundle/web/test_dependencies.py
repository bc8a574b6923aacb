import ast
import sys
from pathlib import Path

import pytest

from engine import HesperError
from engine.tools.bundle.source import Module
from engine.tools.bundle.web import dependencies
from engine.tools.bundle.web.archives import zipped
from engine.tools.bundle.web.downloads import NoWheel
from engine.tools.bundle.web.libraries import WHEELS
from engine.tools.bundle.web.python import engine_files


def needs(code, *data):
    module = Module("quest", Path("quest.py"), ast.parse(code))
    return dependencies.find_dependencies([module], list(map(Path, data)))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a library of some empty files. Only "porous" has a wheel for the browser."""
    monkeypatch.syspath_prepend(tmp_path)

    def wheel(name, version):
        if name != "porous":
            raise NoWheel(f"{name} {version} has no wheel for the browser")
        (tmp_path / "porous.whl").write_bytes(zipped({"porous/core.wasm32.so": b""}))
        return tmp_path / "porous.whl"

    def install(name, *files, requires=()):
        info = f"{name}-1.dist-info"
        files = [*files, *(f"{info}/{each}" for each in ("METADATA", "RECORD", "direct_url.json"))]
        for file in files:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).touch()
        lines = [f"Name: {name}", "Version: 1", *(f"Requires-Dist: {each}" for each in requires)]
        (tmp_path / info / "METADATA").write_text("\n".join(lines))
        (tmp_path / info / "RECORD").write_text("".join(f"{file},,\n" for file in files))

    monkeypatch.setattr(dependencies, "wheel", wheel)
    return install


def test_a_pure_library_ships_with_what_it_requires_in_a_browser(install):
    required = "nouns>=1", "numpy", "rigid; sys_platform == 'linux'", "rigid; extra == 'fast'"
    install("words", "words/__init__.py", "words/en.txt", "words/.env", requires=required)
    install("nouns", "nouns.py")
    install("rigid", "rigid/__init__.py", "rigid/core.so")
    shipped = {name for name in needs("from words import en").files if "METADATA" not in name}
    assert shipped == {"words/__init__.py", "words/en.txt", "nouns.py"}


def test_a_package_that_is_only_on_the_path_ships(install, tmp_path):
    (tmp_path / "toolbox/.git").mkdir(parents=True)
    (tmp_path / "toolbox/env").mkdir()
    for name in "__init__.py", "level.txt", ".git/config", "env/pyvenv.cfg", "env/big.so":
        (tmp_path / "toolbox" / name).touch()
    assert set(needs("import toolbox").files) == {"toolbox/__init__.py", "toolbox/level.txt"}


def test_a_compiled_library_ships_as_its_wheel_for_the_browser(install):
    install("porous", "porous/__init__.py", "porous/core.so")
    assert set(needs("import porous").files) == {"porous/core.wasm32.so"}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("\nimport rigid.body", "quest.py:2 imports rigid, but rigid 1 has no wheel"),
        ("def boss():\n import words", "quest.py:2 imports words, but rigid 1 has no wheel"),
        ("import absent", "absent isn't installed"),
        ("import tkinter", "the browser's Python lacks it"),
        ("from engine import RigidBody", "RigidBody needs the extra physics, which has no wheel"),
        ("image.to_pillow()", "to_pillow needs Pillow, which has no wheel"),
    ],
)
def test_what_no_page_can_have_is_named(install, code, message):
    install("rigid", "rigid/__init__.py", "rigid/core.so")
    install("words", "words.py", requires=["rigid"])
    with pytest.raises(HesperError, match=message):
        needs(code)


@pytest.mark.parametrize(
    "code",
    [
        "try: import rigid\nexcept ImportError: pass",
        "with suppress(ImportError): import rigid",
        "if typing.TYPE_CHECKING: import rigid",
        "if sys.platform != 'emscripten': import rigid",
        "if __name__ == '__main__': import rigid",
    ],
)
def test_an_import_that_a_page_can_skip_stops_nothing(install, code):
    install("rigid", "rigid/__init__.py", "rigid/core.so")
    assert not needs(code).files


@pytest.mark.parametrize(
    ("code", "file", "shipped"),
    [
        ("Font.default()", "a.png", False),
        ("from engine import Font as Face\nFace.load(name, 9)", "a.png", True),
        ("import uharfbuzz", "a.png", True),
        ("pass", "Title.OTF", True),
    ],
)
def test_harfbuzz_ships_only_for_loaded_fonts(code, file, shipped):
    assert ("uharfbuzz" in {wheel.name for wheel in needs(code, file).wheels}) == shipped


def test_a_page_has_every_library_that_the_engine_imports_as_it_loads():
    present = {"engine", "js", "pyodide", *(w.module for w in WHEELS), *sys.stdlib_module_names}
    for name, code in engine_files().items():
        for node in ast.parse(code).body if name.endswith(".py") else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or node.names[0].name
                assert module.partition(".")[0] in present, f"{name} imports {module}"
