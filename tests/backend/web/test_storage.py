"""Saving in a browser, over a stand-in for the page's `LocalStore`."""

import json
from dataclasses import dataclass, field

import pytest

from engine import Game, Quitting
from engine.backend.web.storage import BrowserStorage
from engine.runtime.live.rehearsal import rehearse_ending
from engine.runtime.recorder import Recorder
from engine.runtime.saves.disk import Disk


class Store(dict):
    def heads(self, prefix):
        ours = {key.removeprefix(prefix): it for key, it in self.items() if key.startswith(prefix)}
        return json.dumps([{name: item.split(":")[0] for name, item in ours.items()}, None])

    def get(self, key):
        return json.dumps([super().get(key), None])

    def put(self, key, item):
        self.update({key: item}) if item else self.pop(key, None)
        return "[null, null]"


@dataclass
class Table:
    scores: list[int] = field(default_factory=list)


@dataclass
class Score:
    points: int = 0


def play(world):
    def count(world):
        world.resource(Score).points += 1

    def keep(world, event):
        world.store(Table([*world.stored(Table).scores, world.resource(Score).points]))
        world.save()

    world.add_resource(Score())
    world.add_systems(count)
    world.on(Quitting, keep)


GAME = Game("Tabs", play)


def tab(store, ticks=0, game=GAME, name="tabs"):
    storage = BrowserStorage(store, name)
    sim = Recorder(game, disk=Disk(game, storage)).sim
    sim.step(ticks)
    return sim, storage


def hide(sim, storage):
    with storage.provisionally():
        return rehearse_ending(sim)


def scores(store, **options):
    return tab(store, **options)[0].world.stored(Table).scores


def test_a_tab_that_is_killed_while_hidden_has_kept_what_closing_would():
    store = Store()
    assert hide(*tab(store, 5))
    sim, _ = tab(store)
    sim.world.load()
    sim.step()
    assert (scores(store), sim.world.resource(Score).points) == ([5], 6)
    assert scores(store, name="tabs-2") == []


def test_hiding_and_coming_back_leaves_no_trace():
    store = Store()
    tab(store, 2)[0].stage.end()
    before = dict(store)
    (sim, storage), (twin, _) = tab(store, 5), tab(Store(store), 5)
    for _ in range(2):
        hide(sim, storage)
        storage.take_back()
    assert store == before
    sim.step(40)
    twin.step(40)
    assert sim.world.resource(Score) == twin.world.resource(Score)
    assert not sim.events(Quitting)
    sim.stage.end()
    assert (scores(store), store.keys()) == ([2, 45], before.keys())


def test_coming_back_keeps_what_another_tab_stored_meanwhile():
    store = Store()
    sim, storage = tab(store, 5)
    hide(sim, storage)
    tab(store, 9)[0].stage.end()
    storage.take_back()
    assert scores(store) == [5, 9]


def test_a_faulty_handler_doesnt_end_a_hidden_game(capsys):
    game = Game("Tabs", lambda world: world.on(Quitting, lambda world, event: 1 / 0))
    sim, storage = tab(Store(), 3, game)
    hide(sim, storage)
    sim.step()
    assert (sim.ticks, "ZeroDivisionError" in capsys.readouterr().err) == (4, True)


@pytest.mark.parametrize("item", ["nonsense", "12:abc", "12:é"])
def test_a_damaged_item_is_kept_and_the_game_goes_on(item, capsys):
    store = Store({"hesper/tabs/quick.save": item})
    assert not tab(store, 1)[0].world.has_save("quick")
    assert store["hesper/tabs/quick.save"] == item
    assert "quick.save in the browser's storage" in capsys.readouterr().err
