"""A game in an LDtk level is saved, its project is edited, and it is loaded in a new process."""

from functools import partial

import pytest

from tests.ldtk_files import art, entity, fields, int_grid, level, rect, things, tile, write_project
from tests.time_travel import save_or_load

GAME = """
from dataclasses import dataclass

@dataclass(slots=True)
class Coin:
    facts: Properties

def enter(world):
    spawn_map(world, Levels.load("game.ldtk", solid="dirt")["Mine"], {"Coin": coin})

def coin(thing):
    return Coin(thing.properties)

def dig(world):
    if world.tick == 1 and LATE:
        enter(world)
    if world.tick == 2:
        world.single(TileMap)[1].set((0, 0), 2, "Ground")
        world.despawn(world.query(Coin)[0][0])

def mine(world):
    if not LATE:
        enter(world)
    world.add_systems(dig)

game = Game("Levels", mine)

def report(world):
    ground = world.single(TileMap)[1]
    return {
        "tick": world.tick,
        "cells": ground.layer("Ground").tiles[0, :4].tolist(),
        "solid": ground.solid()[0, :4].tolist(),
        "art": ground.tile((0, 0), "Art").look.pixels[0, 0].tolist(),
        "coins": [[at.x, *coin.facts["to"]] for _, coin, at in world.query(Coin, Position)],
    }
"""


def write(folder, row, *pile, before=()):
    route = fields(to=("Point", {"cx": 1, "cy": 1}))
    coins = (entity("Coin", f"c{x}", x, __tile=rect(), fieldInstances=route) for x in (0, 8))
    ground = int_grid(" ".join([row * 50] * 200))
    mine = level("Mine", things(*coins), art(*pile, size=(200, 200)), ground, size=(1600, 1600))
    write_project(folder, *before, mine)


@pytest.mark.parametrize("late", [False, True], ids=["spawned by the scene", "spawned in play"])
def test_a_save_has_the_edited_level_with_the_cells_that_play_changed(tmp_path, late):
    run = partial(save_or_load, tmp_path, f"LATE = {late}{GAME}")
    write(tmp_path, "##..", tile(0), tile(1), tile(2))
    saved = run("save")
    assert (saved["cells"], saved["coins"]) == ([2, 1, 0, 0], [[12, 12, 12]])
    assert next(tmp_path.glob("data/*/*.save")).stat().st_size < 2500
    write(tmp_path, "#..d", tile(5), before=[level("New", int_grid("## ##"))])
    loaded = run("load")
    assert loaded["art"] != saved["art"]
    patch = {"cells": [2, 0, 0, 4], "solid": [False, False, False, True], "art": loaded["art"]}
    assert loaded == saved | patch
