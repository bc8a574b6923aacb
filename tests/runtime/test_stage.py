from dataclasses import dataclass, field

import pytest

from engine import Game, HesperError, Quitting, Sound, SoundPlayed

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
