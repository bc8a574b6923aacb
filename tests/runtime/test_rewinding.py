import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from engine import Game, HesperError, Position, Sound, Velocity, standard_systems
from engine.runtime.recorder import Recorder
from engine.testing import check_determinism, check_replay, random_inputs

BEEP = Sound.synth()


@dataclass
class Noise:
    cells: np.ndarray


@dataclass
class Best:
    points: int = 0


@dataclass
class Charged:
    cost: int


def play(world):
    world.resource(Noise).cells[:] = world.random.random()
    world.get(1, Position).y += world.input.axis("up", "down")
    if world.input.pressed("right"):
        world.store(Best(world.stored(Best).points + 1))
        world.play(BEEP)
    world.get(1, Velocity).y = world.stored(Best).points
    if world.input.held("left"):
        world.rewind(2 / 60)
    if world.input.pressed("pause"):
        world.push(second_chance)


def second_chance(world):
    world.add_systems(offer)


def offer(world):
    if world.input.pressed("action"):
        world.rewind(0.5, Charged(7))
    elif world.input.pressed("pause"):
        world.pop(Charged(1))


def charge(world, event):
    world.get(1, Position).y += event.cost


def level(world, megabytes=32):
    world.keep_history(2, megabytes)
    world.add_resource(Noise(np.zeros(2000)))
    world.spawn(Position(), Velocity(60, 0))
    world.on(Charged, charge)
    world.add_systems(play, standard_systems)


def cramped(world):
    level(world, megabytes=0.3)


GAME = Game("Rewinding", level)
BOTH = pytest.mark.parametrize("scene", [level, cramped])


def state(sim):
    world = sim.world
    return world.tick, *world.get(1, Position), world.resource(Noise).cells[0]


@BOTH
def test_a_held_key_goes_back_through_what_happened(scene):
    sim, states = GAME.simulate(scene=scene), []
    for tick in range(200):
        states.append(state(sim))
        if tick % 7 == 0:
            sim.tap("down")
        sim.step()
    sim.hold("left")
    for back in range(2, 160, 2):
        sim.step()
        assert state(sim) == states[200 - min(back, 120)]
    assert sim.ticks == 279


def test_a_held_key_gets_past_a_hit_stop_and_slow_motion():
    sim = GAME.simulate()
    sim.step(10)
    sim.world.time_scale = 0.2
    sim.step(20)
    sim.world.time_scale = 1
    sim.world.hit_stop(0.2)
    sim.step(20)
    sim.hold("left")
    sim.step(90)
    assert sim.world.tick == 0


def test_history_stays_within_its_memory():
    sim = GAME.simulate(scene=cramped)
    for tick in range(400):
        if tick == 200:
            sim.world.resource(Noise).cells = np.zeros(6000)
        sim.step()
        held = sum(step.before.nbytes for step in sim._past.steps if step.before)
        assert held <= 0.3 * 2**20
    assert sim._past.reach == 121


@BOTH
def test_stored_values_and_the_players_time_go_on(scene):
    sim, states = GAME.simulate(scene=scene), []
    for tick in range(60):
        states.append(state(sim))
        if tick == 40:
            sim.tap("right")
        sim.step()
    for back in (50, 40, 30):
        sim.world.rewind(10 / 60)
        sim.stage.settle()
        assert state(sim) == states[back]
    assert (sim.ticks, sim.world.stored(Best), len(sim.stage.host.sounds)) == (60, Best(1), 1)


def test_an_overlay_rewinds_the_scene_below_and_tells_it():
    sim = GAME.simulate()
    sim.step(59)
    for action in ("pause", "action"):
        sim.tap(action)
        sim.step()
    assert (len(sim.worlds), *state(sim)[:3]) == (1, 30, 30, 7)


def test_it_replays_and_survives_snapshots(tmp_path):
    check_determinism(GAME, ticks=200)
    recorder, inputs = Recorder(GAME, seed=2), random_inputs(GAME, 2)
    for _ in range(300):
        down = next(inputs).down
        for action in GAME.actions:
            (recorder.sim.hold if action in down else recorder.sim.release)(action)
        recorder.step()
    recorder.save(tmp_path / "run.replay")
    assert check_replay(GAME, tmp_path / "run.replay").digest() == recorder.sim.digest()


def test_a_pickled_snapshot_takes_the_history_along():
    sim, other = GAME.simulate(scene=cramped), GAME.simulate()
    sim.step(30)
    other.restore(pickle.loads(pickle.dumps(sim.snapshot())))
    for each in sim, other:
        each.hold("left")
        each.step(5)
    assert (other.world.tick, other.digest()) == (20, sim.digest())


def test_history_starts_again_at_a_load():
    sim = GAME.simulate()
    sim.step(20)
    sim.world.save()
    sim.step(20)
    sim.world.load()
    sim.step(5)
    sim.hold("left")
    sim.step(30)
    assert sim.world.tick == 20


def test_a_scene_that_keeps_no_history_is_told_so():
    sim = Game("Forgetful", lambda world: None).simulate()
    sim.world.rewind(1)
    with pytest.raises(HesperError, match="keep_history"):
        sim.step()
