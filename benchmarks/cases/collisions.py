"""Moves shots and n targets, then lists the pairs that touch. Nothing is drawn.

There are n shots unless `shots` is given. The field grows with n, so the density stays the same.
The first `huge` of each team are 40 times as wide and high.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import isqrt
from random import Random

from benchmarks import stages
from benchmarks.work import Work, ball

SIDE = 16
LASTS = 60
"""Nothing wraps, so the field is set up again before it has thinned out."""


@dataclass(slots=True)
class Shot: ...


@dataclass(slots=True)
class Target: ...


def _teams(n, shots):
    """The shots' and the targets' centres and steps a tick.

    Edges never coincide, so rounding and each library's rule for touching can't change a pair.
    """
    pick, field = Random(4).randrange, 32 * isqrt(n)

    def team(size, offset):
        return [
            (pick(field) + offset, pick(field) + offset, pick(-1, 2), pick(-1, 2))
            for _ in range(size)
        ]

    targets = team(n, 2 * LASTS + 0.75)
    if shots is None:
        return team(n, 2 * LASTS + 0.25), targets
    return [(x + 0.5, y + 0.5, 0, -1) for x, y, _, _ in targets[:shots]], targets


def _side(number, huge):
    return 40 * SIDE if number < huge else SIDE


def _digest(pairs):
    """Of pairs of numbers, each counted from 0 within its team."""
    return [len(pairs), sum((shot + 1) * (target + 7) for shot, target in pairs)]


def pairs_hesper(n, shots=None, masks=False, huge=0):
    from engine import Box, Mask, Position, Sprite, Velocity, collisions, standard_systems

    image, numbers, pairs = stages.hesper_image(ball()), {}, []
    mask = Mask.from_image(image)

    def collide(world):
        pairs[:] = collisions(world, Shot, Target)

    def scene(world):
        for kind, team in zip((Shot, Target), _teams(n, shots), strict=True):
            for number, (x, y, dx, dy) in enumerate(team):
                side = _side(number, huge)
                shape = mask if masks else Box(side, side)
                motion = Position(x, y), Velocity(dx * 60, dy * 60)
                numbers[world.spawn(kind(), *motion, shape, Sprite(image))] = number
        world.add_systems(standard_systems, collide)

    def check():
        return _digest([(numbers[shot], numbers[target]) for shot, target in pairs])

    return Work(stages.hesper_sim(scene).step, check, LASTS)


def pairs_arcade(n, shots=None):
    stages.arcade_window()
    from arcade import BasicSprite, SpriteList, check_for_collision_with_list

    texture, numbers, steps, pairs = stages.arcade_texture(ball()), {}, [], []
    # A hash of moving sprites pays only if it is asked many times a tick.
    mine, theirs = [], SpriteList(use_spatial_hash=shots is None, spatial_hash_cell_size=32)
    for sprites, team in zip((mine, theirs), _teams(n, shots), strict=True):
        for number, (x, y, dx, dy) in enumerate(team):
            sprites.append(sprite := BasicSprite(texture, 1, x, y))
            numbers[sprite] = number
            steps.append((sprite, dx, dy))

    def frame():
        for sprite, dx, dy in steps:
            x, y = sprite.position
            sprite.position = x + dx, y + dy
        pairs[:] = [(a, b) for a in mine for b in check_for_collision_with_list(a, theirs)]

    return Work(frame, lambda: _digest([(numbers[a], numbers[b]) for a, b in pairs]), LASTS)


def _all_against_all(mine, theirs):
    return [(i, j) for i, rect in enumerate(mine) for j in rect.collidelistall(theirs)]


def _through_strips(mine, theirs):
    """Sorts the targets into strips, so that each shot is tested against a few."""
    strips = defaultdict(lambda: ([], []))
    for j, rect in enumerate(theirs):
        strip = rect.x // (2 * SIDE)
        for near in strip, strip + (1 if rect.x % (2 * SIDE) >= SIDE else -1):
            numbers, rects = strips[near]
            numbers.append(j)
            rects.append(rect)
    pairs = []
    for i, rect in enumerate(mine):
        numbers, rects = strips[rect.x // (2 * SIDE)]
        for k in rect.collidelistall(rects):
            pairs.append((i, numbers[k]))
    return pairs


def pairs_pygame(n, shots=None, masks=False, huge=0, search=_all_against_all):
    import pygame

    # Masks lie on whole pixels.
    make = pygame.Rect if masks else pygame.FRect
    overlap = (mask := pygame.mask.from_surface(stages.pygame_surface(ball()))).overlap
    mine, theirs, steps, pairs = [], [], [], []
    for rects, team in zip((mine, theirs), _teams(n, shots), strict=True):
        for number, (x, y, dx, dy) in enumerate(team):
            side = _side(number, huge)
            rects.append(make(x - side / 2, y - side / 2, side, side))
            steps.append((rects[-1], dx, dy))

    def frame():
        for rect, dx, dy in steps:
            rect.move_ip(dx, dy)
        pairs[:] = search(mine, theirs)
        if masks:
            pairs[:] = [
                (i, j)
                for i, j in pairs
                if overlap(mask, (theirs[j].x - mine[i].x, theirs[j].y - mine[i].y))
            ]

    return Work(frame, lambda: _digest(pairs), LASTS)


def pairs_pygame_strips(n, shots=None, masks=False):
    """With a broad phase of the game's own, which pygame-ce doesn't have."""
    return pairs_pygame(n, shots, masks, search=_through_strips)
