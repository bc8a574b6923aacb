"""A first game: steer the ghost with the arrows and catch the star."""

from dataclasses import dataclass

from engine import Game, Image, Position, Sprite, Text, World, burst, main, standard_systems

GHOST = Image.from_pattern([".www.", "wwwww", "w.w.w", "wwwww", "w.w.w"], {"w": "lavender"})
STAR = Image.from_pattern(["..y..", "..y..", "yyyyy", ".yyy.", ".y.y."], {"y": "gold"})


@dataclass(slots=True)
class Ghost:
    stars: int = 0


@dataclass(slots=True)
class Star: ...


def chase(world: World) -> None:
    _, ghost, position = world.single(Ghost, Position)
    _, _, star = world.single(Star, Position)
    position.x += world.input.axis("left", "right") * 140 * world.dt
    position.y += world.input.axis("up", "down") * 140 * world.dt
    if position.distance_to(star) < 16:
        ghost.stars += 1
        world.single(Text)[1].text = f"Stars: {ghost.stars}"
        burst(world, star.x, star.y, count=60, speed=(40, 120), colour=["gold", "hotpink"])
        star.teleport(world.random.uniform(20, 300), world.random.uniform(40, 160))


def night(world: World) -> None:
    world.spawn(Ghost(), Position(80, 100), Sprite(GHOST, scale=4))
    world.spawn(Star(), Position(200, 100), Sprite(STAR, scale=3))
    world.spawn(Text("Catch the star", scale=2), Position(160, 18))
    world.add_systems(chase, standard_systems)


game = Game("First game", night, size=(320, 180), background="#1d1b3a")

if __name__ == "__main__":
    main(game)
