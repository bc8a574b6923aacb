import ast
import re
import sys
from collections import defaultdict
from pathlib import Path
from types import ModuleType

import engine
from engine.runtime.codec import names


def test_a_built_game_does_not_take_the_libraries_beside_it_for_its_own(monkeypatch, tmp_path):
    modules = {name: ModuleType(name) for name in ("quest", "monsters", "pathfinding")}
    for name, module in modules.items():
        module.__file__ = str(tmp_path / f"{name}.pyc")
        monkeypatch.setitem(sys.modules, name, module)
    assert names.own_modules(modules["quest"]) == list(modules.values())
    monkeypatch.setattr(names, "BUILT_PACKAGES", {"quest", "monsters"})
    assert names.own_modules(modules["quest"]) == [modules["quest"], modules["monsters"]]


def test_no_two_classes_of_the_engine_are_stored_under_one_name():
    # Read, not imported: some modules load only in a page, or with an extra.
    homes = defaultdict(list)
    for file in Path(engine.__file__).parent.rglob("*.py"):
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                heading = " ".join(map(ast.unparse, [*node.decorator_list, *node.bases]))
                if re.search(r"dataclass|NamedTuple|Enum|Flag|Asset", heading):
                    homes[node.name].append(file.name)
    assert "Position" in homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
