"""The manual against the product."""

import ast
import inspect
import re
import shutil
import sys
import tomllib
import types
from pathlib import Path

import pytest
import soundfile
import typer

import engine
from engine.testing.screenshots import Screenshots
from engine.tools import cli
from tests import sheet_files
from tests.system_fonts import installed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"  # Its blocks make a project; test_tutorial.py runs them.
NOTO = "/usr/share/fonts/truetype/noto"
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def write_sheets():
    layers = [sheet_files.layer(name) for name in ("shadow", "body", "face")]
    slices = [
        sheet_files.slice_chunk("feet", {0: (0, 0, 3, 3)}, pivot=(1, 3)),
        sheet_files.slice_chunk("panel", {0: (0, 0, 3, 3)}, center=(1, 1, 1, 1)),
    ]
    cels = [sheet_files.cel(engine.Image.solid(3, 3), index) for index in range(3)]
    chunks = [*layers, sheet_files.tags(("hop", 0, 0, 0, 0)), *slices, *cels]
    Path("art").mkdir()
    for name in "slime", "menu":
        Path(f"art/{name}.aseprite").write_bytes(sheet_files.aseprite((3, 3), chunks))


def write_music():
    Path("music").mkdir()
    soundfile.write("music/cave.ogg", engine.Sound.synth().samples, 44100)


def copy_fonts():
    Path("assets").mkdir()
    for script in "", "Arabic", "Thai":
        shutil.copy(installed(f"{NOTO}/NotoSans{script}-Regular.ttf"), "assets")


READERS_FILES = {"sheets.md": write_sheets, "sound.md": write_music, "text.md": copy_fonts}


def with_marks(page):
    code = "".join(BLOCK.findall(page.read_text("utf-8")))
    draws = re.search(r"screenshot\(|\.draw\(|export_gif\(", code)
    return pytest.param(page, marks=[pytest.mark.gl] * bool(draws), id=page.name)


@pytest.mark.parametrize(
    "page", [with_marks(p) for p in PAGES if BLOCK.search(p.read_text("utf-8")) and p != TUTORIAL]
)
def test_the_code_on_a_page_runs(page, tmp_path, monkeypatch, world):
    text, module = page.read_text("utf-8"), types.ModuleType("page")
    module.__file__ = str(tmp_path / "page.py")
    monkeypatch.setitem(sys.modules, "page", module)
    monkeypatch.chdir(tmp_path)
    READERS_FILES.get(page.name, lambda: None)()
    fixtures = {"world": world, "assert_screenshot": Screenshots(tmp_path, "page", update=True)}
    for block in BLOCK.finditer(text):
        source = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(source, str(page), "exec"), vars(module))
        for name in re.findall(r"^def (test_\w+)\(", block[1], re.MULTILINE):
            test = getattr(module, name)
            test(*(fixtures[name] for name in inspect.signature(test).parameters))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_python_escapes_the_tests_under_another_label(page):
    blocks = re.findall(r"^( *```.*)\n((?s:.*?))^ *```", page.read_text("utf-8"), re.MULTILINE)
    assert {fence for fence, _ in blocks} <= {"```python", "```sh", "```text", "```toml"}
    for fence, code in blocks:
        assert fence == "```python" or not re.search(r"^(from|import|def) |world\.", code, re.M)
        if fence == "```toml":
            assert tomllib.loads(code)


def test_the_commands_in_the_manual_exist_with_their_options():
    commands = typer.main.get_command(cli.app).commands
    text = "".join(page.read_text("utf-8") for page in PAGES)
    lines = re.findall(r"(?:^ *|`)hesper ([a-z]+)\b([^`#\n]*)", text, re.MULTILINE)
    assert len(lines) > 50
    for name, rest in lines:
        options = {option for parameter in commands[name].params for option in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= options, f"hesper {name}{rest}"


def test_the_first_examples_have_thirty_lines_at_most():
    assert BLOCK.search((ROOT / "README.md").read_text("utf-8"))[1].count("\n") <= 30
    assert (ROOT / "examples/first_game.py").read_text("utf-8").count("\n") <= 30


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)|src=\"([^\"]+)", prose)
    assert [link for link in map("".join, links) if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []


def test_the_architecture_page_maps_every_folder():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| `(engine/\w+|games)` \|.*?\|(.*?)\|", text, re.MULTILINE))

    def packages(folder):
        return {path.parent.name for path in (ROOT / folder).glob("*/__init__.py")}

    assert set(rows) == {"games", *(f"engine/{name}" for name in packages("engine"))}
    for folder, cell in rows.items():
        assert set(re.findall(r"`(\w+)`", cell)) == packages(folder)


def test_the_files_that_the_architecture_page_names_exist():
    named = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    files = [*ROOT.glob("*.py"), *ROOT.glob("engine/**/*.py"), *ROOT.glob("tests/*.py")]
    assert [name for name in named if not any(file.match(name) for file in files)] == []


def test_the_cheatsheet_has_every_public_name():
    words = set(re.findall(r"\w+", (ROOT / "docs/cheatsheet.md").read_text("utf-8")))
    assert sorted(set(engine.__all__) - words) == []


def test_every_public_name_has_a_docstring():
    missing = []
    for name in engine.__all__:
        thing = getattr(engine, name)
        if inspect.isclass(thing) or inspect.isfunction(thing):
            [node] = ast.parse(inspect.getsource(thing)).body
            methods = [n for n in node.body if isinstance(n, ast.FunctionDef)]
            described = {n.name for n in (node, *methods) if ast.get_docstring(n)}
            public = [node, *methods] if inspect.isclass(thing) else [node]
            missing += [
                f"{name}.{n.name}" for n in public if n.name[0] != "_" and n.name not in described
            ]
    assert missing == []
