"""A game that is drawn, restored or stepped beside another is the same as one that is not."""

import random
from dataclasses import dataclass, field

import esper
import numpy as np
import pytest

from engine import (
    Animated,
    Box,
    Camera,
    Circle,
    Clip,
    Crowd,
    Damaging,
    Destructible,
    Emitter,
    Game,
    Grid,
    GridMover,
    HesperError,
    Image,
    Lifetime,
    Mask,
    Parent,
    Position,
    Rect,
    Rotation,
    ScreenWrap,
    Sprite,
    Still,
    Text,
    Tile,
    TileCollider,
    TileMap,
    Tileset,
    Velocity,
    YSorted,
    collisions,
    grow_tail,
    standard_systems,
    tween,
)
from engine.core.errors import NotFound
from engine.runtime.codec.names import find_scene, stable_name

AREA = Rect(0, 0, 96, 64)
PICTURES = [Image.solid(5, 3, "red"), Image.circle(4, "green"), Image.solid(2, 7, "blue")]
TILES = Tileset([Tile(Image.solid(16, 16, "grey"), solid=True)])


@dataclass(slots=True)
class Mixed:
    hits: int = 0


@dataclass(frozen=True, slots=True)
class Item:
    name: str


@dataclass(slots=True)
class Bag:
    items: dict[Item, int] = field(default_factory=dict)


def some_part(chance):
    return chance.choice(
        [
            Velocity(chance.uniform(-200, 200), chance.uniform(-200, 200)),
            Rotation(chance.uniform(0, 360)),
            Sprite(chance.choice(PICTURES), layer=chance.randrange(2)),
            Animated(Clip(PICTURES, 0.05)),
            Mask.circle(3),
            Circle(3),
            ScreenWrap(AREA),
            Crowd(4),
            Lifetime(chance.random()),
            Damaging(swept=chance.random() < 0.5),
            Emitter(rate=20),
            Text("a"),
        ]
    )


def spawn_something(world):
    chance = world.random
    image, place = chance.choice(PICTURES), Position(chance.uniform(0, 96), chance.uniform(0, 64))
    roll = chance.random()
    if roll < 0.1:
        world.spawn(place, Sprite(image), Mask.from_image(image), Destructible(), Lifetime(1))
        return
    entity = world.spawn(Mixed(), place, Sprite(image), Box(4, 4))
    for _ in range(4):
        world.add(entity, some_part(chance))
    if roll < 0.3:
        world.add(entity, TileCollider())
    elif roll < 0.6 and (older := chance.choice(world.query(Mixed))[0]) != entity:
        world.add(entity, Parent(older, (5, 2), rotate=roll < 0.45))


def meddle(world):
    chance = world.random
    spawn_something(world)
    for first, _ in collisions(world, Mixed, Mixed, swept=world.tick % 2):
        world.get(first, Mixed).hits += 1
    if not world.count(Mixed):
        return
    entity, _, position = chance.choice(world.query(Mixed, Position))
    match chance.randrange(9):
        case 0:
            world.despawn(entity)
        case 1:
            world.remove(entity, type(some_part(chance)))
        case 2:
            world.add(entity, some_part(chance))
        case 3:
            position.teleport(position.x + 9, position.y)
            world.add(entity, position)
        case 4:
            tween(world, entity, Position, 0.2, x=chance.uniform(0, 96))
        case 5 if sprite := world.find(entity, Sprite):
            sprite.flip_x, sprite.scale = not sprite.flip_x, chance.choice((1, 2))
            sprite.layer, sprite.visible = chance.randrange(2), chance.random() < 0.8
        case 6 if not world.remove(entity, Still) and not world.has(entity, TileCollider):
            world.add(entity, Still())
        case 7:
            world.query(Camera)[0][1].target = entity


def mixture(world):
    world.add_resource(YSorted((1,)))
    world.spawn(TileMap(TILES, [[0, 0, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]]))
    world.spawn(Camera((96, 64), smoothing=0.2))
    world.spawn(Camera((24, 16), zoom=0.25))
    head = world.spawn(Position(4, 4), GridMover(Grid(8), 90, (1, 0)), ScreenWrap(AREA))
    for image in PICTURES:
        grow_tail(world, head, Sprite(image))
    world.add_systems(meddle, standard_systems, meddle)


def assert_twins_agree(seed, draw):
    game, chance = Game("Mixture", mixture, (96, 64)), random.Random(seed)
    unbroken, twin = game.simulate(seed), game.simulate(seed)
    for _ in range(15):
        if rows := unbroken.world.query(Mixed):
            moved = chance.choice(rows)[0]
            for sim in (unbroken, twin):
                sim.world.get(moved, Position).teleport(30, 8)
                sim.world.add(moved, sim.world.get(moved, Position))
        if chance.random() < 0.5:
            twin.restore(twin.snapshot())
        for _ in range(chance.randrange(1, 6)):
            unbroken.step()
            twin.step()
            if draw:
                twin.draw(0.5)
        assert twin.digest() == unbroken.digest()
        if draw:
            fresh = game.simulate()
            fresh.restore(unbroken.snapshot())
            assert np.array_equal(twin.screenshot(), fresh.screenshot())


@pytest.mark.parametrize("seed", range(3))
def test_a_mixture_of_features_plays_on_the_same_when_restored(seed):
    assert_twins_agree(seed, draw=False)


@pytest.mark.gl
@pytest.mark.parametrize("seed", range(3, 6))
def test_a_mixture_of_features_is_drawn_the_same_whatever_was_drawn_before(seed):
    assert_twins_agree(seed, draw=True)


def test_a_frozen_component_may_also_be_a_key():
    def scene(world):
        key = Item("key")
        world.spawn(key)
        world.spawn(Bag({key: 2}))

    sim = Game("Bag", scene).simulate()
    sim.restore(sim.snapshot())
    assert sim.world.single(Bag)[1].items == {Item("key"): 2}


def test_the_digest_does_not_see_who_shares_a_frozen_component():
    def scene(world):
        key = Item("key")
        world.spawn(key)
        world.spawn(key)
        world.add_resource(Bag({"held": key}))

    unbroken, twin = (Game("Bag", scene).simulate() for _ in range(2))
    twin.restore(twin.snapshot())
    for sim in (unbroken, twin):
        sim.world.despawn(2)
    assert twin.digest() == unbroken.digest()


def test_a_constant_that_a_system_closes_over_survives_a_restore():
    def scene(world):
        whole, first = Mask.from_rows(["##"]), Item("first")
        shield = world.spawn(whole)
        world.add_resource(first)

        def repair(world):
            world.add(shield, whole)
            world.add_resource(first)

        world.add_systems(repair)

    sim = Game("Repair", scene).simulate()
    sim.world.add(1, Mask.from_rows(["#."]))
    sim.world.add_resource(Item("second"))
    sim.restore(sim.snapshot())
    sim.step()
    assert sim.world.get(1, Mask).rows() == ["##"]
    assert sim.world.resource(Item) == Item("first")


def test_the_resources_that_a_simulation_starts_with_are_copies():
    bag = Bag()
    sim = Game("Bag", lambda world: None).simulate(resources=[bag])
    before = sim.digest()
    bag.items[Item("key")] = 1
    assert sim.digest() == before


def portal(world):
    world.spawn(TileMap(TILES, [[0, 1, 0]]))
    hero = world.spawn(Position(10, 8), Box(12, 12), TileCollider())
    world.spawn(Camera((20, 20), target=hero, smoothing=1))
    world.add_systems(standard_systems, pass_through_the_wall)


def pass_through_the_wall(world):
    if world.input.pressed("action"):
        world.single(Position)[1].teleport(33, 8)


@pytest.mark.parametrize("when", ["in a later system", "between ticks"])
@pytest.mark.parametrize("then", ["nothing", "a restore", "another game's tick"])
def test_a_teleport_passes_walls_and_cuts_the_camera_whenever_it_is_made(when, then):
    sim, other = (Game("Portal", portal).simulate() for _ in range(2))
    sim.step(2)
    if when == "between ticks":
        sim.world.single(Position)[1].teleport(33, 8)
    else:
        sim.tap("action")
        sim.step()
    if then == "a restore":
        sim.restore(sim.snapshot())
    elif then == "another game's tick":
        other.step(3)
    sim.step()
    assert sim.world.single(Position)[1] == Position(33, 8)
    assert sim.world.single(Camera)[1].center == (33, 8)


def test_a_query_sees_plain_esper_calls_at_once_whether_or_not_it_was_restored():
    def count(world):
        if world.tick == 2:
            esper.create_entity(Position())
        world.resource(Mixed).hits = len(world.query(Position))

    def scene(world):
        world.add_resource(Mixed())
        world.add_systems(count)

    unbroken, twin = (Game("Count", scene).simulate() for _ in range(2))
    for expected in (0, 1, 1):
        twin.restore(twin.snapshot())
        for sim in (unbroken, twin):
            sim.step()
            assert sim.world.resource(Mixed).hits == expected


def test_a_helper_that_a_system_calls_gets_the_restored_data_too():
    def scene(world):
        tally = world.add_resource(Mixed())

        def add(hits):
            if hits:
                tally.hits += 1
                add(hits - 1)

        world.add_systems(lambda world: add(2))

    sim = Game("Helper", scene).simulate()
    sim.step()
    sim.restore(sim.snapshot())
    sim.step()
    assert sim.world.resource(Mixed).hits == 4


def finish_level(world):
    world.switch(next_level)
    world.save()


def next_level(world):
    world.push(briefing)


def briefing(world):
    world.spawn(Position(), Text("Go"))


def test_a_save_after_a_switch_holds_what_the_new_scene_asked_for():
    sim = Game("Checkpoint", finish_level).simulate()
    sim.world.load()
    sim.step()
    assert [world.scene for world in sim.worlds] == ["next_level", "briefing"]


def erase(path):
    path.save()


def enter_erase(world):
    world.switch(erase)


def test_only_what_looks_like_a_scene_is_saved_or_found_again():
    with pytest.raises(NotFound, match="has no scene"):
        find_scene(stable_name(erase), enter_erase)
    with pytest.raises(HesperError, match="one parameter named world"):
        Game("Odd", enter_erase).simulate()


@dataclass(slots=True)
class Mode:
    sign: int


def count_up(world):
    world.resource(Mixed).hits += 1


def count_down(world):
    world.resource(Mixed).hits -= 1


def counting(world):
    STARTS.append(world.resource(Mode).sign)
    world.add_resource(Mixed())
    world.add_systems(count_up if world.resource(Mode).sign > 0 else count_down)


STARTS = []


def test_a_running_scene_lends_its_wiring_only_if_it_started_with_equal_resources():
    game = Game("Counting", counting)
    up, down = game.simulate(resources=[Mode(1)]), game.simulate(resources=[Mode(-1)])
    STARTS.clear()
    up.restore(up.snapshot())
    down.restore(up.snapshot())
    assert STARTS == [1]
    for sim in up, down:
        sim.step(3)
        assert sim.world.resource(Mixed).hits == 3


def counting_as_stored(world):
    world.add_resource(Mixed())
    world.add_systems(count_up if world.stored(Mode).sign > 0 else count_down)


def test_wiring_that_depends_on_a_stored_value_follows_the_snapshot():
    game = Game("Counting", counting_as_stored)
    up, down = game.simulate(stored=[Mode(1)]), game.simulate(stored=[Mode(-1)])
    down.restore(up.snapshot())
    down.step(3)
    assert down.world.resource(Mixed).hits == 3


def ping(world):
    esper.dispatch_event("ping", world)


def pinging(world):
    world.add_resource(Mixed())
    esper.set_handler("ping", count_up)
    world.add_systems(ping)


def test_handlers_of_espers_own_events_survive_a_restore():
    sim = Game("Ping", pinging).simulate()
    sim.step(2)
    sim.restore(sim.snapshot())
    sim.step(2)
    assert sim.world.resource(Mixed).hits == 4
