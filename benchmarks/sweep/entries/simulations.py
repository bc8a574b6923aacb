"""A Simulation: input, scenes, snapshots, storage and rewind."""

from dataclasses import dataclass

from engine import Input, Position, Saved, Simulation, Snapshot

from ..scenes import Mark, each, game_of
from ..timing import flat, linear


@linear(20, once=True)
def ticks_of_input(n):
    sim: Simulation = game_of(3, bot=lambda world: ["left"]).simulate()

    def play(i):
        sim.hold("up"), sim.tap("action"), sim.point(i, 0), sim.scroll(1), sim.type("a")
        sim.step(), sim.release("up"), sim.ask_bot(), sim.autoplay()
        return sim.advance(Input(), sim.news()), sim.status()

    return each(n, play)


@linear(50)
def snapshots_and_digests(n):
    sim = game_of(n).simulate()

    def run():
        snapshot: Snapshot = sim.snapshot()
        sim.step()
        sim.restore(snapshot)
        return sim.digest()

    return run


@linear(30, once=True)
def restore_in_another_simulation(n):
    game = game_of(n)
    (sim := game.simulate()).step()
    return lambda: game.simulate().restore(sim.snapshot())


@linear(30, once=True)
def loading_what_play_spawned(n):
    sim = game_of(n).simulate()
    each(n, lambda e: (sim.world.despawn(e * 2), sim.world.spawn(Position(), Mark(e))))()
    return lambda: (sim.world.save(), sim.step(), sim.world.load(), sim.step())


@dataclass
class Hoard:
    marks: list[Mark]
    by_name: dict[str, Mark]


@linear(50, once=True)
def one_large_resource(n):
    sim, marks = game_of(0).simulate(), [Mark(i) for i in range(n)]
    hoard = sim.world.add_resource(Hoard(marks, {f"{mark.value}": mark for mark in marks}))

    def run():
        sim.world.store(hoard), sim.world.save(), sim.step(), sim.world.stored(Hoard)
        sim.restore(sim.snapshot()), sim.world.load(), sim.step()

    return run


@linear(2, once=True)
def slots(n):
    sim = game_of(1).simulate()
    world = sim.world

    def run():
        sim.fail_saves(None)
        each(n, lambda i: (world.store(Mark(i), f"s{i}"), world.save(f"s{i}"), sim.step()))()
        world.slots(Mark), world.has_save("s1"), sim.events(Saved)
        each(n, lambda i: (world.delete_stored(Mark, f"s{i}"), world.delete_save(f"s{i}")))()
        sim.step()

    return run


@linear(20, once=True)
def rewind_of_many_entities(n):
    sim = game_of(n).simulate()
    return lambda: (sim.world.keep_history(), sim.step(9), sim.world.rewind(0.1), sim.step())


@flat(30)
def rewind_late_in_a_game(n):
    sim = game_of(3).simulate()
    sim.world.keep_history(0.5)
    sim.step(n)
    return lambda: (sim.step(20), sim.world.rewind(0.3), sim.step())


@linear(30, once=True)
def scene_changes(n):
    game = game_of(n)
    sim = game.simulate()

    def run():
        sim.world.switch(game.scene), sim.step(), sim.world.push(game.scene), sim.step()
        sim.world.pop(), sim.step(), sim.world.quit(), sim.step()

    return run
