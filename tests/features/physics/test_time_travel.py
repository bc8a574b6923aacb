import pickle

import pytest

from engine import (
    Box,
    Circle,
    Collided,
    Game,
    Pin,
    Polygon,
    Position,
    RigidBody,
    Rotation,
    Sensed,
    Solid,
    Spring,
    Velocity,
    standard_systems,
)
from engine.runtime.recorder import Recorder
from engine.testing import check_determinism, check_replay

SHAPES = Box(12, 8), Circle(5), Polygon([(-6, -5), (6, -5), (0, 0), (6, 5), (-6, 5)])


def stir(world):
    if world.tick % 45 == 0 or world.input.pressed("action"):
        bodies = world.query(RigidBody, Position)
        world.random.choice(bodies)[1].push(0, -300)
        world.despawn(world.random.choice(bodies)[0])
        world.spawn(RigidBody(bounce=0.3), Position(5, -200), Velocity(0, 300), SHAPES[0])


def heap_of(count):
    def heap(world):
        world.spawn(Solid(), Position(0, 110), Box(400, 20))
        world.spawn(Solid(one_way=True), Position(40, 60), Box(30, 4))
        for x in (-110, 110):
            world.spawn(Solid(), Position(x, -200), Box(20, 600))
        for i in range(count):
            place = Position(i % 13 * 15 - 90 + world.random.random(), 40 - i // 13 * 15)
            last = world.spawn(RigidBody(), place, Rotation(i * 7), Velocity(), SHAPES[i % 3])
        world.spawn(Pin(last, last - 1))
        world.spawn(Spring(last - 2, last - 3))
        world.add_systems(stir, standard_systems)

    return heap


def big_heap(world):
    heap_of(200)(world)


def small_heap(world):
    heap_of(20)(world)


@pytest.mark.slow
def test_a_heap_restored_at_any_tick_is_the_same_600_ticks_later():
    game = Game("Heap", big_heap)
    sim, starts, snapshots, digests = game.simulate(), (0, 1, 2, 23, 44, 45, 131, 400), {}, {}
    for tick in range(1001):
        if tick in starts:
            snapshots[tick] = sim.snapshot()
        if tick - 600 in starts:
            digests[tick - 600] = sim.digest()
        sim.step()
    for tick, snapshot in snapshots.items():
        sim.restore(snapshot)
        sim.step(600)
        assert sim.digest() == digests[tick], tick
    other = game.simulate(seed=5)
    other.restore(pickle.loads(pickle.dumps(snapshots[131])))
    other.step(600)
    assert other.digest() == digests[131]


def test_a_restore_on_every_tick_changes_nothing():
    game = Game("Heap", small_heap)
    plain, restored = game.simulate(), game.simulate()
    for _ in range(100):
        snapshot = restored.snapshot()
        restored.step(2)
        restored.restore(snapshot)
        restored.step()
    plain.step(100)
    assert restored.digest() == plain.digest()
    check_determinism(game, ticks=110)


def test_a_replay_is_exact_through_a_load(tmp_path):
    recorder = Recorder(game := Game("Heap", saving_heap), seed=3)
    for tick in range(200):
        if tick in (30, 60, 90):
            recorder.sim.tap({30: "up", 60: "action", 90: "down"}[tick])
        recorder.step()
    recorder.save(tmp_path / "heap.replay")
    assert check_replay(game, tmp_path / "heap.replay").digest() == recorder.sim.digest()
    assert recorder.sim.world.tick == 140


def keep(world):
    if world.input.pressed("up"):
        world.save()
    if world.input.pressed("down"):
        world.load()


def saving_heap(world):
    small_heap(world)
    world.add_systems(keep)


def stack(world):
    world.spawn(Solid(), Position(0, 110), Box(400, 20))
    for i in range(10):
        world.spawn(RigidBody(), Position(i % 3 - 1, 92 - 16 * i), Box(16, 16))
    world.spawn(RigidBody(sensor=True), Position(0, 92), Box(4, 4))
    world.add_systems(standard_systems)


def save_and_load(sim):
    sim.world.save()
    sim.stage.settle()
    sim.world.load()
    sim.stage.settle()


def places(world):
    return [number for _, _, place in world.query(RigidBody, Position) for number in place]


@pytest.mark.slow
def test_a_stack_of_ten_stands_for_a_minute_through_a_save_and_load_each_second():
    sim = Game("Stack", stack).simulate()
    sim.step(60)
    start = places(sim.world)
    for _ in range(60):
        before, old = places(sim.world), sim.world
        save_and_load(sim)
        for _ in range(60):
            sim.step()
            assert places(sim.world) == pytest.approx(before, abs=0.1)
        assert sim.world is not old
    assert places(sim.world) == pytest.approx(start, abs=0.5)
    assert len(sim.events(Sensed)) <= 1 and not sim.events(Collided)


def test_a_save_and_a_digest_hold_nothing_of_the_solver():
    sim = Game("Stack", stack).simulate()
    sim.step(5)
    digest, size = sim.digest(), sim.snapshot().nbytes
    sim.world._caches.clear()
    assert sim.digest() == digest
    save_and_load(sim)
    assert len(sim.stage.host.saves["save"]) < size / 5


def test_a_pile_that_was_asleep_at_a_load_still_falls_when_its_ground_goes():
    sim = Game("Stack", stack).simulate()
    sim.step(90)
    before = places(sim.world)
    save_and_load(sim)
    sim.step(5)
    assert places(sim.world) == before
    sim.world.despawn(1)
    sim.step(30)
    assert sim.world.get(11, Position).y > 0


def test_a_pile_that_was_asleep_at_a_load_can_be_knocked_down():
    sim = Game("Stack", stack).simulate()
    sim.step(90)
    save_and_load(sim)
    sim.step(5)
    sim.world.spawn(RigidBody(20), Position(-60, 40), Velocity(500, 0), Circle(8))
    sim.step(90)
    assert sim.world.get(11, Position).y > 0


def lift(world):
    world.spawn(Solid(), Position(0, 110), Velocity(40, -40), Box(400, 20))
    world.spawn(RigidBody(), Position(0, 92), Box(16, 16))
    world.add_systems(standard_systems)


def test_a_rider_feels_no_jolt_at_a_load():
    sim = Game("Lift", lift).simulate()
    sim.step(90)
    save_and_load(sim)
    for _ in range(5):
        sim.step()
        assert tuple(sim.world.get(2, Velocity)) == pytest.approx((40, -40), abs=0.5)


def test_bodies_follow_the_time_scale():
    game = Game("Heap", small_heap)
    plain, slow = game.simulate(), game.simulate()
    slow.world.time_scale = 0.25
    slow.step(120)
    plain.step(30)
    assert places(slow.world) == places(plain.world)
