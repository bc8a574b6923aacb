"""A first game: steer the ghost with the arrows, and catch the star."""

from engine import Game, Image, Position, Sprite, Text, World, burst, main, standard_systems

GHOST = Image.from_pattern([".www.", "wwwww", "w.w.w", "wwwww", "w.w.w"], {"w": "lavender"})


def chase(world: World) -> None:
    _, _, ghost = world.single(Sprite, Position)
    _, _, star = world.single(Text, Position)
    ghost.x += world.input.axis("left", "right") * 140 * world.dt
    ghost.y += world.input.axis("up", "down") * 140 * world.dt
    if ghost.distance_to(star) < 16:
        burst(world, star.x, star.y, count=60, speed=(40, 120), colour=["gold", "hotpink"])
        star.teleport(world.random.uniform(20, 300), world.random.uniform(20, 160))


def night(world: World) -> None:
    world.spawn(Position(80, 100), Sprite(GHOST, scale=4))
    world.spawn(Position(200, 100), Text("★", "gold", scale=3))
    world.add_systems(chase, standard_systems)


game = Game("First game", night, size=(320, 180), background="#1d1b3a")

if __name__ == "__main__":
    main(game)
