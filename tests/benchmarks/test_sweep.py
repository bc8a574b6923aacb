"""The sweep has every public name, its entries run, and it knows a cliff when it meets one."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import engine
import engine.testing
from benchmarks.sweep import summary, timing
from benchmarks.sweep.timing import DESKTOP, FLAT, LINEAR, PORTABLE, Entry, Timing, measure
from engine.tools.cli import app
from tests.system_fonts import font_file

FOLDER = Path(timing.__file__).with_name("entries")


def nodes(kind):
    trees = (ast.parse((FOLDER / f"{topic}.py").read_text("utf-8")) for topic in PORTABLE + DESKTOP)
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, kind)]


def test_every_public_name_is_used_by_some_entry():
    used = {node.id for node in nodes(ast.Name)}
    names = {*engine.__all__, *engine.testing.__all__, *pytest.importorskip("engine.gym").__all__}
    assert names - used == set(), "Add each to an entry in benchmarks/sweep/entries."


def test_every_method_of_a_world_and_a_simulation_is_used_by_some_entry():
    used = {node.attr for node in nodes(ast.Attribute)}
    methods = [
        inspect.getmembers(it, inspect.isfunction) for it in (engine.World, engine.Simulation)
    ]
    names = {name for own in methods for name, _ in own if name[0] != "_"} - {"frame"}
    assert not {*names, *engine.maths.__all__} - used


def test_every_command_is_run_by_some_entry():
    calls = [call for call in nodes(ast.Call) if getattr(call.func, "id", "") == "_hesper"]
    # The relay runs until it is stopped, so its entry goes straight to its rooms.
    run = {"relay", *(call.args[0].value for call in calls)}
    assert run == set(typer.main.get_command(app).commands)


def test_every_module_of_entries_is_listed():
    assert {file.stem for file in FOLDER.glob("[a-z]*.py")} == {*PORTABLE, *DESKTOP}


@pytest.mark.parametrize(
    ("most", "power", "is_cliff"),
    [(FLAT, 0, False), (FLAT, 1, True), (LINEAR, 1, False), (LINEAR, 2, True), (LINEAR, 4, True)],
)
def test_cost_that_outgrows_its_job_is_a_cliff(most, power, is_cliff, monkeypatch):
    spent = [0.0]
    monkeypatch.setattr(timing, "_clock", lambda: spent[0])

    def make(n):
        spent[0] += n / 1000
        return lambda: spent.__setitem__(0, spent[0] + n**power / 1000)

    assert measure(Entry("made/up", make, most, 1, once=True), 1).is_cliff == is_cliff


def test_writing_keeps_the_prose_and_names_each_cliff(tmp_path):
    page = tmp_path / "performance.md"
    page.write_text("Before\n" + "\nold\n".join(summary.MARKERS) + "\nAfter\n")
    timings = [Timing("calls/a", FLAT, 1, [1, 1, 2]), Timing("page/b", LINEAR, 1, [1, 2, 200])]
    summary.write(timings, page)
    text = page.read_text("utf-8")
    assert text.startswith("Before\n") and text.endswith("\nAfter\n") and "\nold\n" not in text
    assert "| `engine` | 1 | `calls/a` 2× |  | none |" in text and "**`page/b` 100×**" in text


@pytest.mark.slow
@pytest.mark.gl
def test_every_entry_runs(web_runtime):
    """In its own process, since entries register components."""
    pytest.importorskip("gymnasium")
    font_file("Latin")
    command = [sys.executable, "-m", "benchmarks.sweep", "--quick", *PORTABLE, *DESKTOP]
    done = subprocess.run(command, cwd=FOLDER.parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "calls/raycast: ok" in done.stdout
