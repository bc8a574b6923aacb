import math
from dataclasses import dataclass, make_dataclass
from typing import Annotated, NewType

import pytest

from engine.assets.colour import Colour
from engine.assets.images.image import Image
from engine.core.errors import BadValue, NotFound
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.animation.easing import EASINGS
from engine.features.animation.interpolation import field_form
from engine.features.animation.tween import Tweens, run_tweens, stop_tweens, tween
from engine.features.drawing.camera import Camera, camera_follow
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.motion.position import Position

TICK = 1 / 60
DOT = Image.solid(1, 1)


@dataclass
class Done: ...


@dataclass(frozen=True)
class Zone:
    area: Rect
    delay: int = 0


@pytest.fixture
def world():
    world = World()
    world.add_systems(run_tweens)
    return world


def trace(world, entity, kind, name, ticks):
    values = []
    for _ in range(ticks):
        world.step()
        values.append(getattr(world.get(entity, kind), name))
    return values


@pytest.mark.parametrize("ease", EASINGS)
def test_a_tween_lands_exactly_and_leaves_nothing_behind(world, ease):
    entity = world.spawn(Position(0.7, 1e6))
    tween(world, entity, Position, seconds=0.3, ease=ease, x=0.1, y=0.3, event=Done())
    world.step(17)
    assert not world.events(Done)
    world.step()
    assert world.components(entity) == (Position(0.1, 0.3),)
    assert world.events(Done) == [Done()]


def test_yoyo_goes_there_and_back_for_each_play(world):
    entity = world.spawn(Position())
    tween(world, entity, Position, 2 * TICK, "in", yoyo=True, repeat=1, delay=TICK, x=4)
    assert trace(world, entity, Position, "x", 10) == [0, 1, 4, 1, 0, 1, 4, 1, 0, 0]


def test_an_endless_tween_goes_on_until_it_is_stopped(world):
    entity = world.spawn(Position())
    tween(world, entity, Position, 2 * TICK, repeat=math.inf, x=4, event=Done())
    assert trace(world, entity, Position, "x", 5) == [2, 4, 2, 4, 2]
    stop_tweens(world, entity)
    assert trace(world, entity, Position, "x", 2) == [2, 2]
    assert not world.events(Done)


def test_a_delayed_tween_starts_from_where_the_last_one_ended(world):
    entity = world.spawn(Position())
    tween(world, entity, Position, 2 * TICK, x=4)
    tween(world, entity, Position, 2 * TICK, delay=2 * TICK, x=10)
    assert trace(world, entity, Position, "x", 4) == [2, 4, 7, 10]


def test_a_new_tween_takes_over_only_its_own_fields(world):
    entity = world.spawn(Position(), Sprite(DOT))
    tween(world, entity, Position, 1, x=60, y=60)
    tween(world, entity, Sprite, 1, alpha=0)
    world.step(30)
    tween(world, entity, Position, 0.1, x=-5)
    world.step(40)
    assert world.get(entity, Position) == Position(-5, 60)
    assert world.get(entity, Sprite).alpha == 0


def test_colours_tuples_and_whole_numbers_keep_their_form(world):
    entity = world.spawn(Sprite(DOT, tint="black"), Text("hello", shown=0), Camera((10, 10)))
    tween(world, entity, Sprite, 4 * TICK, tint="red", scale=(5, 9), alpha=0)
    tween(world, entity, Text, 4 * TICK, shown=5)
    world.add_systems(camera_follow)
    tween(world, entity, Camera, 4 * TICK, zoom=2, center=(6, 9))
    world.step()
    camera, sprite, text, _ = world.components(entity)
    assert (sprite.tint, sprite.scale, sprite.alpha) == ((64, 0, 0, 255), (2, 3), 0.75)
    assert (camera.zoom, camera.center) == (1.25, (5.25, 6))
    assert repr(text.shown) == "1"
    world.step(3)
    assert sprite.tint == "red"


def test_a_frozen_component_is_replaced_and_its_sharers_are_left_alone(world):
    zone = Zone(Rect(0, 0, 2, 2))
    entity, other = world.spawn(zone), world.spawn(zone)
    tween(world, entity, Zone, 2 * TICK, area=(2, 2, 4, 4), to={"delay": 8})
    assert [area.w for area in trace(world, entity, Zone, "area", 2)] == [3, 4]
    assert world.get(entity, Zone).delay == 8
    assert world.get(other, Zone) == Zone(Rect(0, 0, 2, 2))


def test_overshoot_stops_at_a_components_limits(world):
    entity = world.spawn(Sprite(DOT))
    tween(world, entity, Sprite, 0.5, "elastic_out", scale=0, tint="black")
    assert min(trace(world, entity, Sprite, "scale", 30)) == 0


def test_a_tween_can_despawn_its_entity_and_zero_seconds_is_one_tick(world):
    entity = world.spawn(Position(), Sprite(DOT))
    tween(world, entity, Sprite, 0, alpha=0, despawn=True)
    tween(world, entity, Position, 1, x=5)
    world.step()
    assert not world.alive(entity)


def test_a_tween_goes_with_its_component(world):
    entity = world.spawn(Position())
    tween(world, entity, Position, 1, x=5, event=Done())
    world.step()
    world.remove(entity, Position)
    world.step(70)
    assert world.components(entity) == ()
    assert not world.events(Done)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"alhpa": 0}, NotFound, "Did you mean 'alpha'"),
        ({"alpha": 0, "ease": "ot"}, BadValue, "Did you mean 'out'"),
        ({"alpha": 0, "seconds": -1}, BadValue, "duration"),
        ({"alpha": 0, "delay": math.nan}, BadValue, "duration"),
        ({"alpha": 0, "repeat": -1}, BadValue, "math.inf"),
        ({"alpha": math.inf}, BadValue, "finite"),
        ({"visible": False}, BadValue, "can't be tweened"),
        ({"scale": -1}, BadValue, "negative"),
        ({"anchor": (1, 2, 3)}, BadValue, "2 numbers"),
        ({"tint": "rde"}, BadValue, "not a colour"),
        ({}, BadValue, "changes nothing"),
    ],
)
def test_mistakes_fail_at_the_call_and_change_nothing(world, options, error, message):
    entity = world.spawn(Sprite(DOT))
    with pytest.raises(error, match=message):
        tween(world, entity, Sprite, **{"seconds": 1, **options})
    assert not world.has(entity, Tweens)
    assert world.get(entity, Sprite) == Sprite(DOT)


Hits = int
Ink = Colour
Point3 = tuple[int, int, int]


@pytest.mark.parametrize(
    ("annotation", "whole", "colour"),
    [
        (int, True, False),
        ("Hits", True, False),
        ("Point3 | None", True, False),
        ("Cell", True, False),
        (NewType("Lives", int), True, False),
        (Annotated[int, "not a float"], True, False),
        (Annotated[float, "no Colour"], False, False),
        ("int | float", False, False),
        ("Point", False, False),
        (Rect, False, False),
        ("Unheard", False, False),
        ("Ink", True, True),
        (Colour | None, True, True),
    ],
)
def test_a_field_is_known_by_its_type_however_that_is_spelled(annotation, whole, colour):
    kind = make_dataclass("Holder", [("value", annotation)])
    kind.__module__ = __name__
    assert field_form(kind, "value") == (whole, colour)
