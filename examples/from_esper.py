"""A bat-and-ball game written for plain esper, moved over with its Processors intact.

Up and Down move the left bat. The move took three changes:

1. `Position` comes from the engine, and a `Sprite` replaces the rendering Processor.
2. The set-up code became a scene, and `Game` replaces the main loop.
3. Two small systems pass the keys in and the score out.

The Processors keep their state in components, so the game now saves, replays and rewinds too.
"""

from dataclasses import dataclass

import esper

from engine import Game, Image, Position, Sprite, Text, World, main

WIDTH, HEIGHT = 320, 180


@dataclass
class Velocity:
    x: float = 0
    y: float = 0


@dataclass
class Bat:
    facing: int
    reach: float = 18
    points: int = 0


@dataclass
class Ball: ...


@dataclass
class Computer:
    speed: float = 85


@dataclass
class Trail:
    life: float = 1


class MovementProcessor(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (position, velocity) in esper.get_components(Position, Velocity):
            position.x += velocity.x * dt
            position.y += velocity.y * dt
        for _, (position, bat) in esper.get_components(Position, Bat):
            position.y = min(max(position.y, bat.reach), HEIGHT - bat.reach)


class ComputerProcessor(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (ball, _ball) in esper.get_components(Position, Ball):
            for _, (at, velocity, computer) in esper.get_components(Position, Velocity, Computer):
                velocity.y = min(max((ball.y - at.y) * 8, -computer.speed), computer.speed)


class BallProcessor(esper.Processor):
    def process(self, dt: float) -> None:
        for entity, (ball, velocity, _ball) in esper.get_components(Position, Velocity, Ball):
            if (ball.y < 3 and velocity.y < 0) or (ball.y > HEIGHT - 3 and velocity.y > 0):
                velocity.y = -velocity.y
            for _, (at, bat) in esper.get_components(Position, Bat):
                near = abs(ball.x - at.x) < 6 and abs(ball.y - at.y) < bat.reach + 3
                if near and velocity.x * bat.facing < 0:
                    velocity.x = bat.facing * min(abs(velocity.x) + 15, 400)
                    velocity.y = (ball.y - at.y) * 9
                if (ball.x - WIDTH / 2) * bat.facing > WIDTH / 2 + 20:
                    bat.points += 1
                    esper.delete_entity(entity)
                    serve(bat.facing)


class TrailProcessor(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (ball, _ball) in esper.get_components(Position, Ball):
            spark = Sprite(Image.circle(3, "#ff9f5a"), layer=-1)
            esper.create_entity(Trail(), Position(ball.x, ball.y), spark)
        for entity, (trail, sprite) in esper.get_components(Trail, Sprite):
            trail.life -= 4 * dt
            sprite.scale = sprite.alpha = max(trail.life, 0)
            if trail.life <= 0:
                esper.delete_entity(entity)


def serve(direction: int) -> None:
    motion = Position(WIDTH / 2, HEIGHT / 2), Velocity(130 * direction, 45)
    esper.create_entity(Ball(), Sprite(Image.circle(3, "white")), *motion)


def read_keys(world: World) -> None:
    for _, _, velocity in world.query(Bat, Velocity, without=(Computer,)):
        velocity.y = world.input.axis("up", "down") * 170


def show_score(world: World) -> None:
    world.single(Text)[1].text = "    ".join(str(bat.points) for _, bat in world.query(Bat))


def court(world: World) -> None:
    left, right = Sprite(Image.solid(5, 36, "#5ee6c8")), Sprite(Image.solid(5, 36, "#ff6f91"))
    esper.create_entity(Bat(facing=1), Position(14, 90), Velocity(), left)
    esper.create_entity(Bat(facing=-1), Position(306, 90), Velocity(), right, Computer())
    for y in range(6, HEIGHT, 12):
        esper.create_entity(Position(WIDTH / 2, y), Sprite(Image.solid(2, 6, "#2c4a5e"), layer=-2))
    serve(-1)
    world.spawn(Text("", "#8fb4c9", scale=3, layer=-2), Position(WIDTH / 2, 26))
    processors = ComputerProcessor(), MovementProcessor(), BallProcessor(), TrailProcessor()
    world.add_systems(read_keys, *processors, show_score)


game = Game("From esper", court, size=(WIDTH, HEIGHT), background="#12242f")

if __name__ == "__main__":
    main(game)
