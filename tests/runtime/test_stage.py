from dataclasses import dataclass, field

import pytest

from engine import Game, HesperError, Leaving, Quitting, Simulation, Sound, SoundPlayed
from engine.runtime.saves.disk import Disk

HUM = Sound.synth(pitch=110)


@dataclass(slots=True)
class Score:
    points: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Resumed:
    answer: str


def level(world):
    score = world.add_resource(Score([1]))
    world.play(HUM, loop=True)
    world.on(Resumed, lambda world, event: world.resource(Score).points.append(event.answer))
    world.add_systems(lambda world: world.input.pressed("pause") and world.push(paused, score))


def paused(world):
    world.add_systems(lambda world: world.input.pressed("action") and world.pop(Resumed("yes")))


game = Game("Scenes", level)


def test_a_scene_under_an_overlay_waits_and_then_gets_its_answer():
    sim = game.simulate()
    below = sim.world
    sim.tap("pause")
    sim.step(10)
    assert (sim.scene, below.tick, sim.world.tick) == (paused, 1, 9)
    sim.tap("action")
    sim.step()
    assert sim.world is below
    assert below.resource(Score).points == [1, "yes"]


def test_what_passes_between_scenes_is_a_copy():
    sim = game.simulate()
    sim.tap("pause")
    sim.step()
    sim.world.resource(Score).points.append(2)
    assert sim.worlds[0].resource(Score).points == [1]


def test_a_switch_from_an_overlay_replaces_the_whole_stack():
    sim = game.simulate()
    sim.world.push(paused)
    sim.step()
    sim.world.switch(paused)
    sim.world.switch(level)
    sim.step()
    assert [world.scene for world in sim.worlds] == ["paused"]


def test_each_scene_has_its_own_chance_which_derives_from_the_seed():
    def rolls(seed):
        sim = game.simulate(seed)
        first = sim.world.random.random()
        sim.world.switch(level)
        sim.step()
        return first, sim.world.random.random()

    assert rolls(1) == rolls(1)
    assert len({*rolls(1), *rolls(2)}) == 4


@pytest.mark.parametrize("ending", ["quit", "pop"])
def test_ending_tells_the_scenes_once_and_stops_the_ticks(ending):
    sim = game.simulate()
    sim.step(2)
    getattr(sim.world, ending)()
    sim.step(5)
    assert (sim.ended, sim.ticks, sim.events(Quitting)) == (True, 2, [Quitting()])


def test_scenes_that_start_one_another_for_ever_are_an_error():
    def again(world):
        world.switch(again)

    with pytest.raises(HesperError, match="again was the last"):
        Game("Loop", again).simulate()


def test_a_new_scene_waits_while_the_old_one_fades_out():
    sim = game.simulate()
    sim.world.switch(paused, fade=1)
    sim.step(29)
    assert (sim.scene, sim.world.tick) == (paused, 0)
    sim.step(31)
    assert sim.world.tick == 31


def test_sounds_are_data_and_a_loop_belongs_to_its_scene():
    sim = game.simulate()
    for _ in range(300):
        sim.world.play(HUM, 0.5)
    sim.step()
    assert sim.events(SoundPlayed) == [SoundPlayed(HUM, 1, True), *[SoundPlayed(HUM, 0.5)] * 300]
    assert sim.world._loops == {HUM: 1}
    sim.world.switch(paused)
    sim.step()
    assert not sim.world._loops


def test_stored_values_last_across_scenes_but_never_reach_the_disk(data_folder):
    sim = game.simulate(stored=[Score([7])])
    best = sim.world.stored(Score)
    best.points.append(8)
    assert sim.world.stored(Score) == Score([7])
    sim.world.store(best)
    sim.world.save()
    sim.world.switch(paused)
    sim.step()
    assert sim.world.stored(Score) == Score([7, 8])
    assert game.simulate().world.stored(Score) == Score()
    assert not list(data_folder.iterdir())


def test_a_value_that_cannot_be_kept_is_refused_at_the_call():
    sim = game.simulate()
    with pytest.raises(HesperError, match=r"Score\.points can't be stored"):
        sim.world.store(Score([print]))
    assert sim.world.stored(Score) == Score()


@dataclass(slots=True)
class Farewells:
    scenes: list[str] = field(default_factory=list)


def say_farewell(world, event):
    world.store(Farewells([*world.stored(Farewells).scenes, world.scene]))


def cave(world):
    world.add_resource(world.stored(Farewells))
    world.on(Leaving, say_farewell)


def inventory(world):
    world.on(Leaving, say_farewell)


ENDINGS = {
    "switch": lambda world: world.switch(paused),
    "fade": lambda world: world.switch(paused, fade=0.1),
    "two switches": lambda world: (world.switch(paused), world.switch(level)),
    "two pops": lambda world: (world.pop(), world.pop(), world.quit()),
    "load": lambda world: world.load(),
    "quit": lambda world: (world.quit(), world.quit(), world.load()),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_each_scene_hears_once_that_it_is_leaving_and_what_it_stores_is_written(ending):
    sim = Simulation(game, scene=cave, disk=Disk(game))
    sim.world.save()
    sim.world.push(inventory)
    sim.step()
    sim.restore(sim.snapshot())
    assert not sim.world.stored(Farewells).scenes
    ENDINGS[ending](sim.world)
    sim.step(10)
    assert Disk(game).stored[Farewells] == Farewells(["inventory", "cave"])


def test_the_next_scene_starts_with_what_the_last_one_stored_as_it_left():
    sim = game.simulate(scene=inventory)
    sim.world.switch(cave)
    sim.step()
    assert sim.world.resource(Farewells) == Farewells(["inventory"])


def autosaving(world):
    world.on(Leaving, lambda world, event: world.save())


def test_a_scene_that_saves_as_it_leaves_is_in_the_save_and_does_not_spoil_a_load():
    sim = game.simulate(scene=autosaving)
    sim.step(5)
    sim.world.switch(paused)
    sim.step()
    sim.world.load()
    sim.step(3)
    assert (sim.scene, sim.world.tick) == (autosaving, 8)
    sim.world.load()
    sim.step()
    assert sim.world.tick == 6
    sim.world.load()
    sim.step()
    assert sim.world.tick == 9


@pytest.mark.parametrize("wish", ["switch", "push", "pop", "quit"])
def test_a_leaving_scene_can_end_the_game_but_not_choose_the_next_scene(wish):
    def stubborn(world):
        arguments = (level,) if wish in ("switch", "push") else ()
        world.on(Leaving, lambda world, event: getattr(world, wish)(*arguments))

    sim = game.simulate(scene=stubborn)
    sim.world.switch(paused)
    sim.step()
    assert ([world.scene for world in sim.worlds], sim.ended) == (["paused"], wish == "quit")
    assert len(sim.events(Leaving)) == 1 + sim.ended
