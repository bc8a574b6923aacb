"""The manual against the product."""

import ast
import inspect
import re
import sys
import types
from pathlib import Path

import pytest

import engine

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"  # Its blocks make a project; test_tutorial.py runs them.
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def with_marks(page):
    draws = re.search(r"screenshot\(|\.draw\(", "".join(BLOCK.findall(page.read_text("utf-8"))))
    return pytest.param(page, marks=[pytest.mark.gl] * bool(draws), id=page.name)


@pytest.mark.parametrize(
    "page", [with_marks(p) for p in PAGES if BLOCK.search(p.read_text("utf-8")) and p != TUTORIAL]
)
def test_the_code_on_a_page_runs(page, tmp_path, monkeypatch):
    text, module = page.read_text("utf-8"), types.ModuleType("page")
    module.__file__ = str(tmp_path / "page.py")
    monkeypatch.setitem(sys.modules, "page", module)
    monkeypatch.chdir(tmp_path)
    for block in BLOCK.finditer(text):
        source = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(source, str(page), "exec"), vars(module))
        for name in re.findall(r"^def (test_\w+)\(\)", block[1], re.MULTILINE):
            getattr(module, name)()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)|src=\"([^\"]+)", prose)
    assert [link for link in map("".join, links) if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []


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
