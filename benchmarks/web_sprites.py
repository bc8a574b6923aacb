"""The game behind the web benchmark's last row: 20,000 sprites that move and wrap."""

from engine import Game, Image, Position, Rect, ScreenWrap, Sprite, Velocity, standard_systems

SIZE = 1280, 720


def scene(world):
    ball, wrap, chance = Image.circle(8, "orange"), ScreenWrap(Rect(0, 0, *SIZE)), world.random
    for _ in range(20_000):
        place = Position(chance.uniform(0, SIZE[0]), chance.uniform(0, SIZE[1]))
        speed = Velocity(chance.uniform(-120, 120), chance.uniform(-120, 120))
        world.spawn(place, speed, wrap, Sprite(ball))
    world.add_systems(standard_systems)


game = Game("Sprites", scene, SIZE)
