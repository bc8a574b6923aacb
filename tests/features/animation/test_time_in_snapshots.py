"""Whatever is part way through must go on the same after a snapshot is restored."""

from dataclasses import dataclass

import numpy as np
import pytest

from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.rect import Rect
from engine.features.animation.animated import Animated, animate
from engine.features.animation.lifetime import Lifetime, expire
from engine.features.animation.parent import Parent, follow_parents
from engine.features.animation.tween import run_tweens, tween
from engine.features.drawing.sprite import Sprite
from engine.features.motion.position import Position, Rotation
from engine.features.scripts.script import Script, run_scripts
from engine.features.scripts.steps import Emit, GoTo, Label, Tween, Wait, WaitFor
from engine.features.swarms.particles import Emitter, burst, update_particles
from engine.features.swarms.swarm import Swarm, move_swarms
from engine.runtime.game import Game

FRAMES = [Image.circle(radius) for radius in (1, 2, 3)]


@dataclass(slots=True)
class Rang: ...


@dataclass(slots=True)
class Fired: ...


@dataclass(slots=True)
class Stars:
    entity: int


def ring_after_the_scripts(world):
    if world.tick % 20 == 0:
        world.emit(Rang())


def fire(world, event):
    burst(world, 9, 9, colour=["red", "blue"], size=(1, 2), gravity=9, drag=1)
    stars = world.get(world.resource(Stars).entity, Swarm)
    stars.remove(stars.x > 30)
    stars.add(np.arange(5), 3, vx=70, tint="red", heat=world.tick)


def busy(world):
    clip = Clip(FRAMES, 0.125, "pingpong")
    ship = world.spawn(Position(), Rotation(), Sprite(FRAMES[0]), Mask.solid(1, 1), Animated(clip))
    tween(world, ship, Rotation, 0.4, "back_out", degrees=90, repeat=float("inf"), yoyo=True)
    tween(world, ship, Sprite, 1, delay=0.2, tint="red", scale=(2, 3), event=Fired())
    world.spawn(Parent(ship, (5, 0), rotate=True), Emitter(rate=25), Lifetime(1.2, Fired()))
    steps = [WaitFor(Rang), Emit(Fired()), Tween(Position, 0.1, entity=ship, x=9), Wait(0.1)]
    world.spawn(Script(Label("top"), steps, GoTo("top", times=3)))
    world.add_resource(Stars(world.spawn(Swarm(FRAMES, wrap=Rect(0, 0, 40, 40)))))
    world.add_systems(run_scripts, run_tweens, follow_parents, animate, expire)
    world.add_systems(update_particles, move_swarms, ring_after_the_scripts)
    world.on(Fired, fire)


@pytest.mark.parametrize("tick", [0, 7, 19, 20, 23, 30, 40, 71])
def test_a_restored_game_goes_on_the_same(tick):
    game = Game("Busy", busy, (40, 40))
    first, second = game.simulate(seed=1), game.simulate(seed=2)
    first.step(tick)
    second.restore(first.snapshot())
    for _ in range(5):
        assert first.digest() == second.digest()
        first.step(20)
        second.step(20)
    assert first.events(Fired)


def test_a_swarms_spare_room_is_not_in_the_digest():
    def digest(spare):
        sim = Game("Room", lambda world: None, (40, 40)).simulate()
        swarm = Swarm(FRAMES)
        sim.world.spawn(swarm)
        swarm.add(np.arange(3 + spare), 0)
        swarm.remove(swarm.x >= 3)
        return sim.digest()

    assert digest(0) == digest(5000)
