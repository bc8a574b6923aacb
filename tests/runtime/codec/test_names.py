import sys
from types import ModuleType

from engine.runtime.codec import names


def test_a_built_game_does_not_take_the_libraries_beside_it_for_its_own(monkeypatch, tmp_path):
    modules = {name: ModuleType(name) for name in ("quest", "monsters", "pathfinding")}
    for name, module in modules.items():
        module.__file__ = str(tmp_path / f"{name}.pyc")
        monkeypatch.setitem(sys.modules, name, module)
    assert names.own_modules(modules["quest"]) == list(modules.values())
    monkeypatch.setattr(names, "BUILT_PACKAGES", {"quest", "monsters"})
    assert names.own_modules(modules["quest"]) == [modules["quest"], modules["monsters"]]
