"""Small games in other people's styles: classes, closures, the mouse and two seats."""

from dataclasses import dataclass

import esper

from engine import Button, Clicked, Game, Image, Position, Sprite, Velocity, standard_systems


@dataclass
class Basket:
    apples: int = 0


@dataclass
class Picker:
    steps: int = 0


class Walk(esper.Processor):
    def __init__(self, world):
        self.world = world

    def process(self):
        world = self.world
        for _, (picker, velocity) in esper.get_components(Picker, Velocity):
            velocity.x = 60 * world.input.axis("left", "right")
            picker.steps += world.input.held("right")
        basket = world.resource(Basket)
        basket.apples += world.input.pressed("action")
        if world.input.pressed("up"):
            world.switch(picking, Basket(basket.apples + 100))
        elif world.input.pressed("down"):
            basket.apples += 5
            world.switch(night)
        elif world.input.pressed("pause"):
            world.quit()


def picking(world):
    world.resource(Basket, Basket())
    x = world.random.randrange(4, 12)
    world.spawn(Picker(), Position(x, 8), Velocity(), Sprite(Image.solid(4, 4, "red")))
    world.add_systems(Walk(world), standard_systems)


def night(world):
    pass


orchard = Game(
    "Orchard",
    picking,
    (32, 16),
    status=lambda world: {"score": world.resource(Basket).apples if world.count(Picker) else 0},
)


def shop(world):
    basket = world.add_resource(Basket())
    world.spawn(Button("Buy"), Position(240, 45))

    def buy(world, event):
        basket.apples += 1

    world.on(Clicked, buy)
    world.add_systems(standard_systems)


clicker = Game("Clicker", shop, status=lambda world: {"score": world.resource(Basket).apples})


@dataclass
class Presses:
    counts: list[int]


class Fidget:
    """A bot with a memory: it presses on every third tick that it has played."""

    ticks = 0

    def __call__(self, world, player):
        self.ticks += 1
        return [] if self.ticks % 3 else ["action"]


def duel(world):
    presses = world.add_resource(Presses([0, 0]))

    def count(world):
        for player, given in enumerate(world.inputs):
            presses.counts[player] += given.pressed("action")

    world.add_systems(count)


duellists = Game("Duel", duel, players=2, bot=Fidget)
