import enum
import os
import random
import subprocess
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import (
    Font,
    Game,
    HesperError,
    Image,
    Mask,
    Position,
    Rect,
    Snapshot,
    Sound,
    SoundPlayed,
    Sprite,
    Velocity,
    move,
)
from engine.runtime.codec.document import Document
from engine.runtime.progress.snapshot import portable


class Mood(enum.Enum):
    CALM = (0, 1)
    CROSS = (1, 0)


class Ways(enum.IntFlag):
    UP = 1
    DOWN = 2


class Pair(NamedTuple):
    a: Any
    b: Any


@dataclass(slots=True)
class Holder:
    value: Any = None


@dataclass(frozen=True)
class Frozen:
    value: Any


@dataclass
class Loose:
    items: list = field(default_factory=list)

    def __post_init__(self):
        self.total = len(self.items)


def empty(world):
    pass


game = Game("Codec", empty)


def through_a_file(sim):
    other = sim.game.simulate(seed=99)
    other.restore(Snapshot(Document.from_portable(portable(sim.snapshot()), sim.game.scene)))
    assert other.digest() == sim.digest()
    return other.world


def round_trip(value):
    sim = game.simulate()
    entity = sim.world.spawn(Holder(value))
    sim.world.spawn(Holder(1))
    return through_a_file(sim).get(entity, Holder).value


hashable = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text(max_size=4)
    | st.binary(max_size=4)
    | st.sampled_from([*Mood, Ways.UP | Ways.DOWN, Holder, 2**64, -(2**63) - 1, 1j, range(2, 9)]),
    lambda inner: (
        st.tuples(inner, inner)
        | st.frozensets(inner, max_size=3)
        | st.builds(Frozen, inner)
        | st.builds(Pair, inner, inner)
    ),
    max_leaves=5,
)
values = st.recursive(
    hashable,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.sets(hashable, max_size=3)
        | st.dictionaries(hashable, inner, max_size=3)
        | st.builds(Holder, inner)
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(values)
def test_plain_data_comes_back_equal_and_of_the_same_type(value):
    back = round_trip(value)
    assert (back, type(back)) == (value, type(value))


@pytest.mark.parametrize(
    "value",
    [
        deque([1, 2], maxlen=3),
        defaultdict(list, a=[1]),
        Counter("aab"),
        OrderedDict(b=1, a=2),
        bytearray(b"ab"),
        np.float32(1.5),
        np.bool_(True),
        Rect(1, 2, 3.5, 4),
        float("nan"),
        -0.0,
        np.arange(6, dtype=np.uint8).reshape(2, 3).T,
        np.zeros(2, [("x", "f4", 2), ("id", "i8")]),
        np.zeros((0, 4)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_library_types_come_back_whole(value):
    assert repr(round_trip(value)) == repr(value)


def test_assets_come_back_equal():
    image, mask = Image.circle(2, "red"), Mask.from_rows(["#..#"] * 4)
    assets = [image, mask, image.cut(mask), Sound.synth(), Font.default()]
    assert round_trip(assets) == assets


def test_restored_arrays_can_be_written_and_chance_goes_on():
    array, chance = round_trip((np.zeros(3), random.Random(4)))
    array[0] = 1
    assert chance.random() == random.Random(4).random()


def test_attributes_beside_the_fields_are_kept():
    assert round_trip(Loose([1, 2])).total == 2


def test_what_was_shared_is_shared_again():
    sim = game.simulate()
    route, place = [1], Position(1, 2)
    route.append(route)
    leader = sim.world.spawn(place, Holder(route))
    follower = sim.world.spawn(Holder((route, place)))
    world = through_a_file(sim)
    route, place = world.get(follower, Holder).value
    assert route is world.get(leader, Holder).value is route[1]
    assert place is world.get(leader, Position)


def test_the_digest_sees_content_and_not_identity_or_history():
    def digest(*held):
        sim = game.simulate()
        for value in held:
            sim.world.spawn(Holder(value))
        return sim.digest()

    shared, roomy = [1], set(range(1000))
    roomy -= set(range(1000)) - {8, 512}
    assert digest(shared, shared) == digest([1], [1]) != digest([1], [2])
    assert digest(roomy) == digest({512, 8})
    assert digest(Image.from_pattern(["#"], {"#": "red"})) == digest(Image.solid(1, 1, "red"))


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.spawn(),
        lambda world: world.despawn(world.spawn()),
        lambda world: world.add_resource(Holder()),
        lambda world: world.random.random(),
        lambda world: world.emit(Holder()),
        lambda world: world.after(1, Holder()),
        lambda world: world.store(Holder()),
        lambda world: world.push(empty),
        lambda world: world.step(),
    ],
)
def test_every_kind_of_state_is_in_the_digest_and_the_snapshot(change):
    sim = game.simulate()
    before = sim.digest()
    change(sim.world)
    assert sim.digest() != before
    through_a_file(sim)


@pytest.mark.parametrize("bad", [lambda: 0, (n for n in ()), object(), np.array([None])])
def test_a_game_that_breaks_the_rule_still_runs_and_is_told_which_field(bad):
    sim = game.simulate()
    sim.world.spawn(Holder([Frozen(bad)]))
    sim.step()
    assert len(sim.digest()) == 32
    with pytest.raises(HesperError, match=r"Holder\.value → Frozen\.value can't be stored"):
        sim.snapshot()


def busy(world):
    world.play(Sound.synth())
    world.after(0.2, Holder({"a", "b", "c"}))
    world.on(Holder, arrive)
    world.add_systems(move, lambda world: world.input.pressed("pause") and world.push(empty))


def arrive(world, event):
    speed = Velocity(world.random.random(), world.input.axis("up", "down"))
    world.spawn(Position(), speed, Holder(set(event.value)), Sprite(Image.solid(2, 2, "red")))
    world.after(0.2, event)


def test_a_restored_game_plays_on_exactly_however_often_it_is_restored():
    sim = Game("Busy", busy).simulate(seed=3)
    sim.hold("down")
    sim.step(50)
    sim.release("down")
    sim.tap("up")
    snapshot = sim.snapshot()
    sim.step(100)
    unbroken = sim.digest()
    for _ in range(2):
        sim.restore(snapshot)
        assert not sim.events(SoundPlayed)
        sim.step(100)
        assert sim.digest() == unbroken


def test_a_system_that_closes_over_its_scenes_data_gets_the_restored_data():
    def scene(world):
        total, place, chance = world.add_resource(Holder(0)), Position(), world.random
        world.spawn(place)

        def wander(world):
            place.x += chance.random()
            total.value += place.x

        world.add_systems(wander)

    sim = Game("Closure", scene).simulate()
    sim.step(5)
    snapshot = sim.snapshot()
    sim.step(5)
    unbroken = sim.digest()
    sim.restore(snapshot)
    sim.step(5)
    assert sim.digest() == unbroken


def test_the_digest_is_the_same_in_processes_that_hash_differently():
    script = (
        "from tests.runtime.codec.test_codec import *; sim = Game('Busy', busy).simulate(3);"
        "sim.step(99); print(sim.digest())"
    )
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(digests) == 1
