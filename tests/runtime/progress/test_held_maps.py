"""A map, a level or a whole project may be kept in the state, or by a system."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import pytest

from engine import Game, HesperError, Levels, TiledMap
from tests.assets.maps.test_damaged_levels import tiled_files
from tests.ldtk_files import int_grid, level, write_project

KINDS = {
    "a project": lambda: Levels.load("game.ldtk", solid="dirt"),
    "its level": lambda: Levels.load("game.ldtk", solid="dirt")["Mine"],
    "a map": lambda: TiledMap.load("m1_2.tmx"),
    "a world": lambda: Levels.load("a.world"),
    "a world's map": lambda: next(iter(Levels.load("a.world").values())),
}


@dataclass
class Visit:
    kind: str
    place: object = None
    remembered: object = None


class Guide:
    place = None

    def __call__(self, world):
        visit = world.resource(Visit)
        if world.tick == 1:
            self.place = visit.place = KINDS[visit.kind]()
        visit.remembered = self.place


def tour(world):
    world.add_systems(Guide())


game = Game("Tour", tour)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiled_files(tmp_path)
    write_project(tmp_path, level("Mine", int_grid(".. .."), size=(16, 16)))


@pytest.mark.parametrize("way", ["restore", "load", "switch"])
@pytest.mark.parametrize("kind", KINDS)
def test_it_comes_back_as_the_very_one(kind, way):
    sim = game.simulate(resources=[Visit(kind)])
    sim.step(2)
    if way == "restore":
        snapshot, sim = pickle.loads(pickle.dumps(sim.snapshot())), game.simulate()
        sim.restore(snapshot)
    elif way == "load":
        sim.world.save()
        sim.step()
        sim.world.load()
    else:
        sim.world.switch(tour, sim.world.resource(Visit))
    sim.step(2)
    visit = sim.world.resource(Visit)
    assert visit.place is visit.remembered is KINDS[kind]()


def test_a_save_has_the_level_as_it_has_since_been_edited():
    sim = game.simulate(resources=[Visit("its level")])
    sim.step(2)
    sim.world.save()
    sim.step()
    write_project(Path(), level("Mine", int_grid("... ..."), size=(24, 16)))
    sim.world.load()
    sim.step(2)
    assert sim.world.resource(Visit).remembered.bounds.w == 24


def test_it_isnt_blamed_for_another_field():
    sim = game.simulate(resources=[Visit("a map", KINDS["a map"](), print)])
    with pytest.raises(HesperError, match=r"Visit\.remembered can't be stored"):
        sim.snapshot()
