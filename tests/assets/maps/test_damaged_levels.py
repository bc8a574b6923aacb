"""Whatever is done to a project or a world, it loads and spawns, or is refused in one line."""

import json
import os
import re
import warnings
from random import Random

import pytest

from engine import BadFile, Levels, World, spawn_map
from tests.ldtk_files import write_full_project
from tests.tiled_files import layer, objects, write_json, write_map

ODD = [
    None,
    True,
    -1,
    0,
    1,
    7,
    0.5,
    4000,
    2**31,
    -(2**70),
    1e308,
    "",
    "x\n",
    "(",
    "\0",
    [],
    {},
    [[]],
]


def ldtk_files(folder):
    file = write_full_project(folder)
    return file, [file, file, folder / "art/Cave.ldtkl"]


def tiled_files(folder):
    thing = objects('<object id="1" type="Orc" gid="1"/>')
    shape = {"orientation": "hexagonal", "hexsidelength": 4, "staggeraxis": "x"}
    hexes = write_map(folder, layer("1 2/3 4"), thing, **shape).rename(folder / "m1_2.tmx")
    loot = {"name": "loot", "type": "class", "propertyType": "Loot", "value": {"gold": 2}}
    gold = {"name": "gold", "type": "int", "value": 1}
    classes = [
        {"name": name, "type": "class", "members": [member]}
        for name, member in (("Orc", loot), ("Loot", gold))
    ]
    project = write_json(folder / "a.tiled-project", folders=["."], propertyTypes=classes)
    world = write_json(
        folder / "a.world",
        maps=[{"fileName": hexes.name, "x": 0, "y": 0}],
        patterns=[{"regexp": r"m(\d+)_(\d+)", "multiplierX": 16, "offsetY": 1}],
        type="world",
    )
    return world, [world, project, hexes]


def damaged(data, chance):
    if chance.random() < 0.15:
        at = chance.randrange(len(data))
        return data[:at] + chance.randbytes(chance.randrange(3)) + data[at + chance.randrange(9) :]
    value = chance.choice(list(re.finditer(rb'"[^"]*"(?!:)(?=[,\s\]}/>])|-?\d[\d.]*', data)))
    odd = chance.choice(ODD)
    text = json.dumps(str(odd) if data.startswith(b"<") else odd).encode()
    return data[: value.start()] + text + data[value.end() :]


def try_damage(folder, write, seeds):
    """Gives how many were refused."""
    (main, files), refused = write(folder), 0
    for seed in seeds:
        chance = Random(seed)
        clean = (file := chance.choice(files)).read_bytes()
        data = damaged(clean, chance)
        file.write_bytes(damaged(data, chance) if seed % 3 == 0 else data)
        for each in files:
            os.utime(each, (seed, seed))
        try:
            with warnings.catch_warnings(action="ignore"):
                for level in Levels.load(main).values():
                    spawn_map(World(), level, at=level.position)
        except BadFile as error:
            assert "\n" not in str(error), seed
            refused += 1
        file.write_bytes(clean)
    return refused


@pytest.mark.parametrize("write", [ldtk_files, tiled_files])
def test_damage_gives_one_line_or_a_level(tmp_path, write):
    assert 20 < try_damage(tmp_path, write, range(150)) < 150
