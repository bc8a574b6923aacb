"""A blast a frame in ground n pixels wide and half as high, with the view on the blast."""

from random import Random

from PIL import Image

from benchmarks import stages
from benchmarks.work import SIZE, Work, ball

RADIUS = 24


def _ground(n):
    return Image.new("RGBA", (n, n // 2), "sienna")


def _spots(n):
    """So far apart that no blast clears the next one's centre."""
    spots = [(x, y) for x in range(16, n, 32) for y in range(16, n // 2, 32)]
    Random(5).shuffle(spots)
    return spots


def blast_hesper(n):
    from engine import (
        Camera,
        Damaged,
        Damaging,
        Destructible,
        Mask,
        Position,
        Rect,
        Sprite,
        standard_systems,
    )

    image, spots = stages.hesper_image(_ground(n)), _spots(n)
    shell, blast = Mask.solid(1, 1), Mask.from_image(stages.hesper_image(ball(side=2 * RADIUS)))

    def fire(world):
        _, camera = world.single(Camera)
        camera.jump_to(spot := spots.pop())
        world.spawn(Position(*spot), shell, Damaging(blast))

    def scene(world):
        world.spawn(Position(n // 2, n // 4), Sprite(image), Mask.from_image(image), Destructible())
        world.spawn(Camera(SIZE, bounds=Rect(0, 0, *image.size)))
        world.on(Damaged, lambda world, hit: world.despawn(hit.shot))
        world.add_systems(fire, standard_systems)

    def check():
        _, mask, sprite, _ = sim.world.single(Mask, Sprite, Destructible)
        return [mask.count(), int((sprite.image.pixels[..., 3] > 0).sum())]

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(sim, check, lasts=len(spots))


def blast_pygame(n):
    import pygame

    surface, spots = stages.pygame_surface(_ground(n)), _spots(n)
    ground, shell = pygame.mask.from_surface(surface), pygame.Mask((1, 1), fill=True)
    blast = pygame.mask.from_surface(stages.pygame_surface(ball(side=2 * RADIUS)))
    hole = blast.to_surface(setcolor=(0, 0, 0, 0), unsetcolor="white").convert_alpha()
    view = pygame.Rect((0, 0), SIZE)

    def frame():
        view.center = x, y = spots.pop()
        view.clamp_ip(surface.get_rect())
        if ground.overlap(shell, (x, y)):
            ground.erase(blast, corner := (x - RADIUS, y - RADIUS))
            surface.blit(hole, corner, special_flags=pygame.BLEND_RGBA_MULT)
        stages.pygame_draw([(surface, (-view.x, -view.y))])

    def check():
        return [ground.count(), pygame.mask.from_surface(surface).count()]

    return Work(frame, check, lasts=len(spots))


def blast_pyxel(n):
    pyxel, spots, side = stages.pyxel_screen(), _spots(n), 2 * RADIUS
    ground, hole = stages.pyxel_image(_ground(n)), stages.pyxel_image(ball(side=side))
    # The hole is drawn in colour 0, and colour 1 is left out.
    stages.pyxel_cells(hole)[:] = stages.pyxel_cells(hole) == 0

    def frame():
        x, y = spots.pop()
        if ground.pget(x, y):
            ground.blt(x - RADIUS, y - RADIUS, hole, 0, 0, side, side, 1)
        left = max(0, min(x - SIZE[0] // 2, n - SIZE[0]))
        top = max(0, min(y - SIZE[1] // 2, n // 2 - SIZE[1]))
        pyxel.cls(0)
        pyxel.blt(0, 0, ground, left, top, *SIZE, 0)
        pyxel.flip()

    def check():
        return [int((stages.pyxel_cells(ground) > 0).sum())] * 2

    return Work(frame, check, lasts=len(spots))
