"""Entities that move and wrap, in several styles, with `churn` of them replaced every tick.

The styles are "plain", "loop" (Hesper's user writes the loop, as the peers' users always do),
"read" (a loop of the game's own also looks at every position), "rotating", "animated", "sorted",
"images" and "smooth".
"""

from dataclasses import dataclass
from itertools import count, islice
from operator import attrgetter
from random import Random

from benchmarks import stages
from benchmarks.work import DT, HEIGHT, WIDTH, Work, ball, checksum, movers

TURN = 1.5
"""Degrees a tick."""
HOLD = 6
"""Ticks to a frame of animation. A sixth of the entities change frame on each tick."""


@dataclass(slots=True)
class Place:
    x: float
    y: float


@dataclass(slots=True)
class Drift:
    x: float
    y: float


def _pictures(style):
    return [ball(number) for number in range({"images": 200, "animated": 4}.get(style, 1))]


def _starts(looks, style):
    """Endless x, y, vx, vy, look and angle."""
    for number, mover in enumerate(movers()):
        yield *mover, looks[number % len(looks) if style == "images" else 0], number % 360


def _victims(n, churn):
    """A function that gives this tick's places, in spawn order, to remove entities from."""
    choices = Random(2).choices
    return lambda: choices(range(n), k=churn)


def _due(tick, members, looks):
    """The members whose frame changes on this tick, counted from 0, and their new look."""
    return members[tick % HOLD :: HOLD], looks[tick // HOLD % len(looks)]


def moving_hesper(n, style="plain", churn=0):
    from engine import (
        Animated,
        Clip,
        Position,
        Rect,
        Rotation,
        ScreenWrap,
        Sprite,
        Velocity,
        YSorted,
        standard_systems,
    )

    images = [stages.hesper_image(picture) for picture in _pictures(style)]
    starts, victims = _starts(images, style), _victims(n, churn)
    wrap, clip, entities = ScreenWrap(Rect(0, 0, WIDTH, HEIGHT)), Clip(images, HOLD * DT), []

    def spawn(world):
        x, y, vx, vy, image, angle = next(starts)
        motion = (Drift(vx * DT, vy * DT),) if style == "loop" else (Velocity(vx, vy), wrap)
        turn = (Rotation(angle),) if style == "rotating" else ()
        entities.append(world.spawn(Position(x, y), Sprite(image), *motion, *turn))

    def drift(world):
        for _, position, step in world.query(Position, Drift):
            position.x = (position.x + step.x) % WIDTH
            position.y = (position.y + step.y) % HEIGHT

    def read(world):
        return [entity for entity, position in world.query(Position) if position.y < 1]

    def spin(world):
        for _, rotation in world.query(Rotation):
            rotation.degrees += TURN

    def start_clips(world):
        for entity in entities[world.tick - 1 :: HOLD] if world.tick <= HOLD else ():
            world.add(entity, Animated(clip))

    def replace(world):
        for place in victims():
            world.despawn(entities.pop(place))
            spawn(world)

    def scene(world):
        for _ in range(n):
            spawn(world)
        if style == "sorted":
            world.add_resource(YSorted())
        own = {"loop": [drift], "read": [read], "rotating": [spin], "animated": [start_clips]}
        world.add_systems(own.get(style, []), [replace] if churn else [], standard_systems)

    def check():
        world, numbers = sim.world, {image: number for number, image in enumerate(images)}
        return checksum(
            (p.x, p.y, numbers[s.image], world.get(e, Rotation).degrees if turning else 0)
            for e, p, s in world.query(Position, Sprite)
        )

    turning = style == "rotating"
    sim = stages.hesper_sim(scene, smooth=style == "smooth")
    # The check reads every Position, which takes them out of numpy for a while.
    return stages.hesper_work(sim, check, settles=20)


def moving_arcade(n, style="plain", churn=0):
    stages.arcade_window()
    import arcade

    turning = style == "rotating"

    # BasicSprite is the quicker, but can't turn.
    class Mover(arcade.Sprite if turning else arcade.BasicSprite):
        __slots__ = ("dx", "dy")

    textures = [stages.arcade_texture(picture) for picture in _pictures(style)]
    starts, victims, ticks = _starts(textures, style), _victims(n, churn), count()
    sprites = arcade.SpriteList(capacity=n)

    def spawn():
        x, y, vx, vy, texture, angle = next(starts)
        sprite = Mover(texture, 1, x, y)
        sprite.dx, sprite.dy = vx * DT, vy * DT
        if turning:
            sprite.angle = angle
        sprites.append(sprite)

    for _ in range(n):
        spawn()
    members = sprites if churn else list(sprites)

    def frame():
        for place in victims():
            # Unlike remove, pop doesn't search the list.
            sprites.pop(place)
            spawn()
        for sprite in members:
            x, y = sprite.position
            sprite.position = (x + sprite.dx) % WIDTH, (y + sprite.dy) % HEIGHT
            if turning:
                sprite.angle += TURN
        if style == "animated":
            due, texture = _due(next(ticks), members, textures)
            for sprite in due:
                sprite.texture = texture
        elif style == "read":
            _ = [sprite for sprite in members if sprite.center_y < 1]
        elif style == "sorted":
            sprites.sort(key=attrgetter("center_y"))
        stages.arcade_draw(sprites)

    def check():
        numbers = {texture: number for number, texture in enumerate(textures)}
        return checksum(
            (*s.position, numbers[s.texture], s.angle if turning else 0) for s in members
        )

    return Work(frame, check)


@dataclass(slots=True)
class _Mover:
    x: float
    y: float
    dx: float
    dy: float
    image: object
    angle: float


class _Plain:
    """Movers in a list, for the peers that only draw. Turning is left to their drawing loops."""

    def __init__(self, n, style, churn, images):
        self.style, self.images, self.ticks = style, images, count()
        self.starts, self.victims = _starts(images, style), _victims(n, churn)
        self.members = [self.spawn() for _ in range(n)]
        self.order = self.members.copy() if style == "sorted" else self.members

    def spawn(self):
        x, y, vx, vy, image, angle = next(self.starts)
        return _Mover(x, y, vx * DT, vy * DT, image, angle if self.style == "rotating" else 0)

    def step(self):
        members = self.members
        for place in self.victims():
            del members[place]
            members.append(self.spawn())
        for mover in members:
            mover.x = (mover.x + mover.dx) % WIDTH
            mover.y = (mover.y + mover.dy) % HEIGHT
        if self.style == "animated":
            due, image = _due(next(self.ticks), members, self.images)
            for mover in due:
                mover.image = image
        elif self.style == "read":
            _ = [mover for mover in members if mover.y < 1]
        elif self.style == "sorted":
            self.order.sort(key=attrgetter("y"))

    def check(self):
        numbers = {id(image): number for number, image in enumerate(self.images)}
        return checksum((m.x, m.y, numbers[id(m.image)], m.angle) for m in self.members)


def moving_pygame(n, style="plain", churn=0):
    import pygame

    surfaces = [stages.pygame_surface(picture) for picture in _pictures(style)]
    turned = [pygame.transform.rotate(surfaces[0], -degrees) for degrees in range(360)]
    turned = [(surface, surface.width / 2) for surface in turned]
    turning, crowd = style == "rotating", _Plain(n, style, churn, surfaces)
    members, order = crowd.members, crowd.order

    def turning_blits():
        for mover in members:
            mover.angle = angle = mover.angle + TURN
            surface, half = turned[int(angle) % 360]
            yield surface, (mover.x - half, mover.y - half)

    def frame():
        crowd.step()
        # A generator spares the collector a list of new tuples.
        stages.pygame_draw(turning_blits() if turning else ((m.image, (m.x, m.y)) for m in order))

    return Work(frame, crowd.check)


def moving_pyglet(n, style="plain"):
    stages.pyglet_window()
    import esper
    import pyglet
    from pyglet.sprite import Sprite

    esper.clear_database()
    atlas, batch, regions = pyglet.image.atlas.TextureBin(), pyglet.graphics.Batch(), []
    for picture in _pictures(style):
        regions.append(atlas.add(pyglet.image.ImageData(*picture.size, "RGBA", picture.tobytes())))
        regions[-1].anchor_x = regions[-1].anchor_y = picture.width // 2
    turning, ticks, sprites = style == "rotating", count(), []
    for x, y, vx, vy, region, angle in islice(_starts(regions, style), n):
        sprites.append(Sprite(region, x, y, batch=batch))
        if turning:
            sprites[-1].rotation = angle
        esper.create_entity(Place(x, y), Drift(vx * DT, vy * DT), sprites[-1])

    def frame():
        for _, (place, step, sprite) in esper.get_components(Place, Drift, Sprite):
            place.x = x = (place.x + step.x) % WIDTH
            place.y = y = (place.y + step.y) % HEIGHT
            sprite.position = x, y, 0
            if turning:
                sprite.rotation += TURN
        if style == "animated":
            due, region = _due(next(ticks), sprites, regions)
            for sprite in due:
                sprite.image = region
        elif style == "read":
            _ = [entity for entity, place in esper.get_component(Place) if place.y < 1]
        stages.pyglet_draw(batch)

    def check():
        numbers = {region: number for number, region in enumerate(regions)}
        return checksum((s.x, s.y, numbers[s.image], s.rotation) for s in sprites)

    return Work(frame, check)


def moving_pyxel(n, style="plain", churn=0):
    pyxel = stages.pyxel_screen()
    images = [stages.pyxel_image(picture) for picture in _pictures(style)]
    turning, crowd, blt = style == "rotating", _Plain(n, style, churn, images), pyxel.blt

    def frame():
        crowd.step()
        pyxel.cls(0)
        if turning:
            for mover in crowd.members:
                mover.angle = angle = mover.angle + TURN
                blt(mover.x, mover.y, mover.image, 0, 0, 16, 16, 0, angle)
        else:
            for mover in crowd.order:
                blt(mover.x, mover.y, mover.image, 0, 0, 16, 16, 0)
        pyxel.flip()

    return Work(frame, crowd.check)
