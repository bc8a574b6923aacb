"""Slots, and what a game hears about its writes."""

from datetime import datetime, timedelta

import pytest

from engine import BadValue, Game, Saved, SaveFailed, Settings, Text
from engine.render.painter import Painter
from engine.runtime.live.rewind import Rewinder
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Playback, Replay
from engine.runtime.saves.notice import SHOWN_FOR
from engine.testing import check_determinism, check_replay
from engine.tools.loading.discovery import load_game
from tests.runtime.saves.shop import Best, Memory, game, look, opened, settle, till

FULL = "no space left on device"


def names(slots):
    return [slot.name for slot in slots]


def test_slots_hold_values_apart_and_are_listed_newest_first():
    sim = game.simulate()
    for ore, slot in enumerate("abca"):
        sim.world.store(Best(ore), slot=slot)
        sim.world.save(slot.replace("c", "d"))
        sim.step(60)
    world = sim.world
    assert [world.stored(Best, slot).ore for slot in ("a", "b", "empty", None)] == [3, 1, 0, 0]
    assert (names(world.slots(Best)), names(world.slots())) == (list("acb"), list("adb"))
    assert world.slots(Best)[0].time == datetime(2000, 1, 1, 0, 0, 3)
    world.delete_stored(Best, "c")
    assert names(world.slots(Best)) == ["a", "b"]
    assert world.slots(Settings) == []
    with pytest.raises(BadValue, match="can't name a slot"):
        world.store(Best(), slot="../up")


def test_slots_last_between_runs_with_the_time_on_the_players_clock():
    first = opened()
    for slot in ("old", "gone", "new"):
        first.sim.world.store(Best(len(slot)), slot=slot)
        first.sim.world.save(slot)
        settle(first)
    first.sim.world.delete_stored(Best, "gone")
    first.sim.world.delete_save("gone")
    settle(first)
    world = opened().sim.world
    assert world.stored(Best, slot="new") == Best(3)
    for kind in (None, Best):
        assert set(world.slots(kind)) == set(first.sim.world.slots(kind))
        assert sorted(names(world.slots(kind))) == ["new", "old"]
        assert abs(world.slots(kind)[0].time - datetime.now()) < timedelta(minutes=5)


def test_saved_comes_once_on_the_next_tick_even_over_a_restore():
    sim = game.simulate()
    sim.tap("down")
    sim.tap("up")
    sim.step()
    assert not till(sim).heard
    other = game.simulate()
    other.restore(sim.snapshot())
    for each in (sim, other):
        each.step(5)
        assert till(each).heard == [Saved("save"), Saved("one")]
        assert [event.kind for event in till(each).heard] == [None, Best]
    check_determinism(game, ticks=120)


@pytest.mark.parametrize("real", [False, True])
def test_a_failed_write_leaves_the_slots_as_they_were(real, capsys):
    storage = Memory()
    run = opened(storage) if real else Recorder(game)

    def write(coins, *slots):
        till(run).coins = coins
        for slot in slots:
            run.sim.world.save(slot)
            run.sim.world.store(Best(coins), slot=slot)
        run.sim.world.store(Settings(muted=coins == 2))
        run.step()
        run.step()

    write(1, "old")
    before = run.sim.world.slots(), run.sim.world.slots(Best)
    storage.full = True
    run.sim.fail_saves(None if real else FULL)
    write(2, "old", "new")
    world = run.sim.world
    assert till(run).heard[3:] == [SaveFailed(s, FULL) for s in ("old", "old", "new", "new", "")]
    assert (world.slots(), world.slots(Best)) == before
    assert not world.has_save("new")
    assert world.stored(Best, "old") == Best(1)
    assert world.stored(Settings).muted
    assert (FULL in capsys.readouterr().err) is real
    world.load("old")
    run.step()
    assert till(run).coins == 1


def test_a_replay_repeats_failures_times_and_other_copies_writes(tmp_path):
    storage = Memory()
    run, other = opened(storage), opened(storage)
    for storage.full in (False, True):
        run.sim.tap("down")
        run.sim.tap("up")
        settle(run)
    storage.full = False
    other.sim.world.store(Best(900))
    other.sim.world.save("theirs")
    settle(other)
    look(run)
    run.save(tmp_path / "run.replay")
    assert [type(event) for event in till(run).heard] == [Saved, Saved, SaveFailed, SaveFailed]
    assert names(till(run).listed[:-1]) == ["theirs", "save", "one"]
    assert till(run).listed[-1] == Best(900)
    assert till(check_replay(game, tmp_path / "run.replay")) == till(run)


@pytest.mark.parametrize("back", [1, 3, 4, 5])
def test_rewound_ticks_neither_write_nor_report_twice(back, tmp_path):
    storage = Memory()
    run = opened(storage)
    rewinder = Rewinder(run)
    run.sim.tap("down")
    settle(run, 6)
    rewinder.back(back)
    settle(run, 6)
    assert (till(run).heard, storage.writes) == ([Saved("save")], ["save.save"])
    run.save(tmp_path / "run.replay")
    check_replay(game, tmp_path / "run.replay")


def test_held_writes_wait_for_their_tick_to_be_confirmed():
    storage = Memory()
    run = opened(storage)
    sim, start = run.sim, run.sim.snapshot()
    sim.disk.holding = True
    for action in ("up", "down", "down"):
        sim.restore(start)
        sim.disk.undo(0)
        sim.tap(action)
        sim.step(3)
        sim.disk.flush()
        assert (storage.writes, till(sim).heard) == ([], [])
    sim.disk.confirm(1)
    sim.step(3)
    assert (storage.writes, till(sim).heard) == (["save.save"], [Saved("save")])


def test_a_replay_from_before_there_was_news_hears_none(tmp_path):
    run = Recorder(game, digests=False)
    run.sim.tap("down")
    run.step()
    run.step()
    run.save(tmp_path / "run.replay")
    replay = Replay.load(tmp_path / "run.replay")
    replay.contents.news = None
    (tmp_path / "run.replay").write_bytes(replay.to_bytes())
    playback = Playback(game, Replay.load(tmp_path / "run.replay"))
    playback.step()
    playback.step()
    assert playback.sim.world.has_save()
    assert (till(playback).heard, list(playback.sim.stage.host.stored)) == ([], [Settings])


def banners(sim):
    class Spy(Painter):
        def frame(self, worlds, *rest):
            drawn.extend(text.text for world, _ in worlds for _, text in world.query(Text))
            return super().frame(worlds, *rest)

    drawn = []
    sim.frame(Spy())
    return [text for text in drawn if text.startswith(("Not saved", "Nicht gespeichert"))]


@pytest.mark.parametrize("name", ["snake", "invaders", "dungeon", None])
def test_a_game_with_no_handler_shows_the_player_a_banner_for_a_while(name):
    sim = (load_game(name) if name else Game("Bare", lambda world: None, (8, 8))).simulate()
    sim.fail_saves()
    sim.world.store(Settings(muted=True))
    sim.step()
    assert banners(sim) == [f"Not saved: {FULL}."]
    sim.stage.ticks += SHOWN_FOR
    assert not banners(sim)


@pytest.mark.parametrize(
    ("reason", "shown"), [(FULL, "kein Speicherplatz mehr frei"), ("Back {0}", "Back {0}")]
)
def test_the_banner_is_in_the_players_language(tmp_path, reason, shown):
    (tmp_path / "de.po").write_text('msgid "Play"\nmsgstr "Spielen"\n')
    german = Settings(language="de")
    sim = Game("Bare", lambda world: None, translations=tmp_path).simulate(stored=[german])
    sim.fail_saves(reason)
    sim.world.store(Best(1))
    sim.step()
    assert banners(sim) == [f"Nicht gespeichert: {shown}."]


def test_a_game_that_handles_the_failure_gets_no_banner():
    sim = game.simulate()
    sim.fail_saves()
    sim.tap("down")
    sim.step(2)
    assert till(sim).heard and not banners(sim)
