"""`import engine` loads each part on demand. These need a process that has loaded none."""

import subprocess
import sys

import engine
from engine.core.schedule import DRIVERS


def fresh(program, *arguments):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert not result.stderr
    return result.stdout.split()


def test_a_windowless_test_loads_only_what_it_names():
    loaded = fresh(
        "import sys; from engine import Game, Position, Sprite, collisions\n"
        "Game('Quick', lambda world: world.spawn(Position())).simulate().step()\n"
        "print(*sys.modules)"
    )
    assert "engine.features.collision.pairs" in loaded
    assert not {"msgspec", "engine.features.ui.menu", "engine.assets.maps.tiled"} & set(loaded)


def test_asking_for_a_component_loads_the_system_that_it_needs():
    kinds = {name: getattr(engine, name) for name in engine.__all__}
    names = [name for name, kind in kinds.items() if isinstance(kind, type) and kind in DRIVERS]
    program = """
import sys
for name in sys.argv[1:]:
    for module in [m for m in sys.modules if m.partition(".")[0] == "engine"]:
        del sys.modules[module]
    import engine
    from engine.core.schedule import DRIVERS
    print(name if getattr(engine, name) in DRIVERS else "")
"""
    assert len(names) > 15
    assert fresh(program, *names) == names


def test_a_file_may_name_a_part_that_is_not_loaded_yet():
    program = (
        "from engine.runtime.codec.names import find_type; print(find_type('engine:Menu').__name__)"
    )
    assert fresh(program) == ["Menu"]
