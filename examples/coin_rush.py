"""Coin Rush: up to four players race for coins, each with a camera of their own when online.

Play it on one machine with WASD, the arrows and pads, or with --host and --join.
"""

from dataclasses import dataclass

from engine import (
    Camera,
    Circle,
    Crowd,
    Game,
    Image,
    Position,
    Rect,
    SeenBy,
    Sound,
    Sprite,
    Text,
    Vec,
    Velocity,
    World,
    burst,
    collisions,
    main,
    nearest,
    standard_systems,
)

SIZE, FIELD = (320, 180), Rect(0, 0, 480, 288)
COLOURS = "#ff7a6b", "#6bc8ff", "#8fe063", "#c9a0ff"
SPEED, DASH, GRIP, COINS = 90, 260, 0.12, 14
PING = Sound.synth("square", "E6", 0.08, to="B6", volume=0.25)
TURF = Image.from_pattern(["ab", "ba"], {"a": "#1b2f44", "b": "#20374f"}).scaled(24)


@dataclass
class Runner:
    player: int
    label: int
    coins: int = 0


@dataclass
class Coin:
    pass


def run(world: World) -> None:
    for _, runner, position, velocity, sprite in world.query(Runner, Position, Velocity, Sprite):
        keys = world.inputs[runner.player]
        wish, now = Vec(*keys.direction()), Vec(velocity.x, velocity.y)
        is_dashing = keys.pressed("action") and now.length <= SPEED
        velocity.x, velocity.y = wish * DASH if is_dashing else now.lerp(wish * SPEED, GRIP)
        position.keep_inside(FIELD)
        sprite.alpha = 1 if keys.connected else 0.3


def collect(world: World) -> None:
    for entity, coin in collisions(world, Runner, Coin):
        runner, place = world.get(entity, Runner), world.get(coin, Position)
        runner.coins += 1
        world.get(runner.label, Text).text = f"Coins: {runner.coins}"
        burst(world, place.x, place.y, count=8, colour=COLOURS[runner.player])
        world.play(PING, at=(place.x, place.y))
        world.despawn(coin)
    while world.count(Coin) < COINS:
        place = Position(world.random.uniform(8, FIELD.w - 8), world.random.uniform(8, FIELD.h - 8))
        world.spawn(Coin(), place, Circle(3), Sprite(Image.circle(3, "#ffd257")))


def lay_out(world: World, panes: list[Rect]) -> None:
    """Every machine has every player's camera and score. `SeenBy` says which it shows."""
    for x in range(24, int(FIELD.w), 48):
        for y in range(24, int(FIELD.h), 48):
            world.spawn(Sprite(TURF, layer=-1), Position(x, y))
    for player, (pane, colour) in enumerate(zip(panes, COLOURS, strict=True)):
        score = Text("Coins: 0", colour, "left", "top", screen=True, shadow="black")
        label = world.spawn(score, Position(pane.x + 4, pane.y + 3), SeenBy(player))
        body = Sprite(Image.circle(7, colour), layer=1), Circle(7), Crowd(7), Velocity()
        place = Position(210 + 60 * (player % 2), 124 + 40 * (player // 2))
        runner = world.spawn(Runner(player, label), place, *body)
        size, origin = (int(pane.w), int(pane.h)), (int(pane.x), int(pane.y))
        world.spawn(Camera(size, bounds=FIELD, target=runner, origin=origin), SeenBy(player))
    world.add_systems(run, standard_systems, collect)


def split_screen(world: World) -> None:
    lay_out(world, [Rect(161 * (n % 2), 91 * (n // 2), 159, 89) for n in range(4)])


def whole_screen(world: World) -> None:
    lay_out(world, [Rect(0, 0, *SIZE)] * 4)


def bot(world: World, player: int) -> list[str]:
    here = world.query(Runner, Position)[player][2]
    if (coin := nearest(world, (here.x, here.y), Coin)) is None:
        return []
    there = world.get(coin, Position)
    dx, dy = there.x - here.x, there.y - here.y
    wishes = {"left": dx < -3, "right": dx > 3, "up": dy < -3, "down": dy > 3}
    return [action for action, wish in (wishes | {"action": world.tick % 50 < 2}).items() if wish]


def status(world: World) -> dict[str, object]:
    coins = [runner.coins for _, runner in world.query(Runner)]
    return {"score": coins[0], "coins": coins}


game = Game("Coin Rush", split_screen, players=4, online=whole_screen, bot=bot, status=status)

if __name__ == "__main__":
    main(game)
