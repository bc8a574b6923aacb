"""Entities, resources, events and requests, through World."""

from dataclasses import fields, make_dataclass

import numpy as np

from engine import (
    TICK_RATE,
    AnimationEnded,
    Answered,
    BadFile,
    BadType,
    BadValue,
    Cancelled,
    Cell,
    Changed,
    Chosen,
    Clicked,
    Collided,
    Colour,
    Contact,
    Crushed,
    Damaged,
    DialogueEnded,
    Dropped,
    Entered,
    Grid,
    HesperError,
    Input,
    Jumped,
    Landed,
    Leaving,
    Listens,
    Migration,
    NoDisplay,
    NotFound,
    PlayerJoined,
    PlayerLeft,
    Point,
    PointReached,
    Position,
    Quitting,
    RayHit,
    Rect,
    Saved,
    SaveFailed,
    ScriptEnded,
    Sensed,
    Settings,
    Slot,
    Sound,
    SoundPlayed,
    TileLeaving,
    TileReached,
    TouchControls,
    Typed,
    Vec,
    Velocity,
    World,
    eased,
    maths,
    move,
    real_time,
    rgba,
    standard_systems,
    to_ticks,
)

from ..scenes import Mark, Ping, each, world_of
from ..timing import flat, linear


@linear(once=True)
def spawn_and_despawn(n):
    world = world_of(n, lambda: [Mark()])
    world.query(Position, Mark), world.table(Position)
    return each(n, lambda e: (world.spawn(Position(), Mark()), world.despawn(e)))


@linear()
def add_and_remove(n):
    world = world_of(n)
    return each(n, lambda e: (world.add(e, Mark()), world.single(Mark), world.remove(e, Mark)))


@linear(once=True)
def spawn_components_made_beforehand(n):
    world, marks = World(), [Mark() for _ in range(n)]
    return lambda: [world.spawn(mark) for mark in marks]


@linear()
def look_ups(n):
    world = world_of(n, lambda: [Velocity(1, 1)])

    def look(e):
        world.get(e, Position), world.find(e, Mark), world.has(e, Mark), world.alive(e)
        return world.components(e), world.count(Position)

    return lambda: (world.run(move), each(n, look)())


@linear()
def query_after_a_change(n):
    world = world_of(n)
    return lambda: (world.add(n // 2, Position()), world.query(Position, without=(Mark,)))


@flat()
def table_after_a_change(n):
    world = world_of(n)
    return lambda: (world.add(n // 2, Position()), world.table(Position).column(Position))


@flat()
def small_query_among_many(n):
    world = world_of(n)
    return lambda: (e := world.spawn(Position(), Mark()), world.query(Mark), world.despawn(e))


@flat()
def idle_tick(n):
    world = world_of(n, lambda: [Mark()])
    world.add_systems(standard_systems)
    return world.step


@linear(3)
def resources(n):
    world, kinds = World(), [make_dataclass(f"Kind{i}", []) for i in range(n)]

    def run():
        for kind in kinds:
            world.add_resource(kind()), world.resource(kind), world.cache(kind)
        return [world.remove_resource(kind) for kind in kinds if world.has_resource(kind)]

    return run


@linear(10, once=True)
def systems_and_handlers(n):
    world = World()

    def run():
        for i in range(n):
            world.add_systems(real_time(lambda world: None))
            world.on(Ping, lambda world, ping: None, f"door {i}")
            world.on_draw(lambda world: None)
        world.time_scale = 2
        world.hit_stop(0.01)
        world.step(3)

    return run


@linear(20)
def events_on_as_many_channels_as_handlers(n):
    world = World()
    for i in range(1, n + 1):
        world.on(Ping, lambda world, ping: world.channel, f"door {i}")
    return lambda: world.run(lambda _: each(n, lambda i: world.emit(Ping(), f"door {i}"))())


@flat()
def listeners(n):
    world = World()
    for i in range(n):
        world.spawn(Position(), Listens(f"door {i}"))
    world.on(Ping, lambda world, _: world.listeners(Position))
    return lambda: world.run(lambda _: world.emit(Ping(), "door 0"))


@linear(once=True)
def timers(n):
    world = World()

    def run():
        timers = [world.after(0.01 * (i % 7), Ping()) for i in range(n)]
        for timer in timers[::2]:
            world.cancel(timer)
        world.step(5)
        return world.events(Ping)

    return run


@linear(20)
def sounds(n):
    world, beep = World(), Sound.synth()

    def play(i):
        world.play(beep, name=f"voice {i}")
        world.adjust(f"voice {i}", volume=0.5)
        world.stop(f"voice {i}")

    return each(n, play)


@linear(10)
def events_and_records_that_have_no_size(n):
    kinds = (
        *(AnimationEnded, Answered, Cancelled, Changed, Chosen, Clicked, Collided, Contact),
        *(Crushed, Damaged, DialogueEnded, Dropped, Entered, Jumped, Landed, Leaving, PlayerJoined),
        *(PlayerLeft, PointReached, Quitting, RayHit, Saved, SaveFailed, ScriptEnded, Sensed, Slot),
        *(SoundPlayed, TileLeaving, TileReached, Typed),
    )
    world, made = World(), [(kind, [0] * len(fields(kind))) for kind in kinds]
    return each(n, lambda _: [world.emit(kind(*values)) for kind, values in made])


@linear(10)
def values_that_have_no_size(n):
    errors = BadFile, BadType, BadValue, HesperError, NoDisplay, NotFound

    def use(i):
        point: Point = Vec.from_angle(i).rotated(i).lerp(Vec(i, 1), 0.5).normalised()
        cell: Cell = Grid(8).tile_at(point)
        colour: Colour = rgba(f"#{i:06x}")
        Rect.around(cell, 2, 2).overlaps(Rect(0, 0, 4, 4)), Position(*point).distance_to(cell)
        Settings(), TouchControls(), Migration(), Input(down=("left",)).direction()
        return colour, to_ticks(i / TICK_RATE), [error("Cause. Cure.") for error in errors]

    return each(n, use)


@linear(10)
def maths_on_numbers(n):
    return each(n, lambda i: _all_maths(i / (n + 1)))


@linear()
def maths_on_arrays(n):
    values = np.arange(1, n + 1) / (n + 1)
    return lambda: _all_maths(values)


def _all_maths(x):
    m = maths
    singles = m.acos, m.asin, m.atan, m.cos, m.degrees, m.direction, m.exp, m.log, m.log2, m.log10
    singles += m.radians, m.sin, m.sqrt, m.tan
    return [f(x) for f in singles], m.atan2(x, m.pi), m.hypot(x, m.tau), m.pow(x, m.e), x < m.inf


@linear(10)
def easings(n):
    names = "sine_in", "expo_out", "elastic_in_out", "bounce_out", "back_in"
    return each(n, lambda i: [eased(name, i / n) for name in names])
