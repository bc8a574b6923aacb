"""Many sprites that stand still, and a hundred that move over them."""

from itertools import islice

from benchmarks import stages
from benchmarks.work import DT, HEIGHT, SIZE, WIDTH, Work, ball, checksum, movers

MOVING = 100


def _standing(n):
    return (start[:2] for start in islice(movers(seed=3), n))


def still_hesper(n):
    from engine import Position, Rect, ScreenWrap, Sprite, Still, Velocity, standard_systems

    rock, walker = stages.hesper_image(ball(1)), stages.hesper_image(ball())

    def scene(world):
        for x, y in _standing(n):
            world.spawn(Position(x, y), Sprite(rock), Still())
        for x, y, vx, vy in islice(movers(), MOVING):
            wrap = ScreenWrap(Rect(0, 0, WIDTH, HEIGHT))
            world.spawn(Position(x, y), Sprite(walker), Velocity(vx, vy), wrap)
        world.add_systems(standard_systems)

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(
        sim, lambda: checksum((p.x, p.y) for _, p in sim.world.query(Position))
    )


def still_arcade(n):
    stages.arcade_window()
    from arcade import BasicSprite, SpriteList

    rock, walker = stages.arcade_texture(ball(1)), stages.arcade_texture(ball())
    rocks, walkers, steps = SpriteList(capacity=n), SpriteList(), []
    rocks.extend(BasicSprite(rock, 1, x, y) for x, y in _standing(n))
    for x, y, vx, vy in islice(movers(), MOVING):
        walkers.append(BasicSprite(walker, 1, x, y))
        steps.append((walkers[-1], vx * DT, vy * DT))

    def frame():
        for sprite, dx, dy in steps:
            x, y = sprite.position
            sprite.position = (x + dx) % WIDTH, (y + dy) % HEIGHT
        stages.arcade_draw(rocks, walkers)

    return Work(frame, lambda: checksum(sprite.position for sprite in (*rocks, *walkers)))


def still_pygame(n):
    import pygame

    rock, walker = stages.pygame_surface(ball(1)), stages.pygame_surface(ball())
    # Scenery is painted once, into the background.
    background = pygame.Surface(SIZE).convert()
    background.fblits((rock, place) for place in _standing(n))
    steps = [([x, y], vx * DT, vy * DT) for x, y, vx, vy in islice(movers(), MOVING)]
    blits = [(background, (0, 0)), *((walker, place) for place, _, _ in steps)]

    def frame():
        for place, dx, dy in steps:
            place[0] = (place[0] + dx) % WIDTH
            place[1] = (place[1] + dy) % HEIGHT
        stages.pygame_draw(blits, clear=False)

    return Work(frame, lambda: checksum([*_standing(n), *(place for place, _, _ in steps)]))


def still_pyxel(n):
    pyxel = stages.pyxel_screen()
    rock, walker = stages.pyxel_image(ball(1)), stages.pyxel_image(ball())
    background = pyxel.Image(*SIZE)
    for x, y in _standing(n):
        background.blt(x, y, rock, 0, 0, 16, 16, 0)
    steps = [([x, y], vx * DT, vy * DT) for x, y, vx, vy in islice(movers(), MOVING)]

    def frame():
        pyxel.blt(0, 0, background, 0, 0, *SIZE)
        for place, dx, dy in steps:
            place[0] = x = (place[0] + dx) % WIDTH
            place[1] = y = (place[1] + dy) % HEIGHT
            pyxel.blt(x, y, walker, 0, 0, 16, 16, 0)
        pyxel.flip()

    return Work(frame, lambda: checksum([*_standing(n), *(place for place, _, _ in steps)]))
