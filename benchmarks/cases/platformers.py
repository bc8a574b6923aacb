"""n characters who run to and fro and jump, in a building that has room for them all.

With `solids`, there is also a one-way Solid for each of them, and one in ten of those moves.
"""

from itertools import count

import numpy as np
from PIL import Image

from benchmarks import stages
from benchmarks.work import Work

TILE, WIDE, HIGH, IN_A_ROOM = 16, 20, 6, 10
BODY = 10, 12
SPEED, GRAVITY, JUMP_HEIGHT, JUMP_EVERY = 90, 900, 40, 120
PICTURES = Image.new("RGBA", (TILE, TILE), "grey"), Image.new("RGBA", BODY, "orange")


def _building(n):
    """The cells that are walls, and where each character starts, with y going down."""
    across = max(1, round((n / IN_A_ROOM / 3) ** 0.5))
    down = -(-n // IN_A_ROOM // across)
    walls = np.zeros((down * HIGH + 1, across * WIDE + 1), np.uint32)
    walls[::HIGH] = walls[:, ::WIDE] = 1
    starts = []
    for index in range(n):
        (row, column), place = divmod(index // IN_A_ROOM, across), index % IN_A_ROOM
        starts.append(((column * WIDE + 2 + place * 1.7) * TILE, (row + 1) * HIGH * TILE - 12.0))
    return walls, starts


def _digest(places, starts):
    """Engines differ by a pixel here and there, but all must keep each character in its room."""
    size = WIDE * TILE, HIGH * TILE
    kept = (np.array(places) // size == np.array(starts) // size).all(axis=1)
    moved = (np.array(places) != np.array(starts)).any(axis=1)
    return [float(kept.mean()), float(moved.mean())]


def bodies_hesper(n, solids=False):
    from engine import (
        Box,
        PathFollower,
        Platformer,
        Position,
        Solid,
        Sprite,
        TileCollider,
        TileMap,
        Tileset,
        standard_systems,
    )  # fmt: skip

    walls, starts = _building(n)
    wall, look = map(stages.hesper_image, PICTURES)

    def think(world):
        turn = world.tick % JUMP_EVERY
        for entity, body, touching in world.query(Platformer, TileCollider):
            if touching.left or touching.right:
                body.run = 1 if touching.left else -1
            body.jump = (entity + turn) % JUMP_EVERY < 20

    def scene(world):
        world.spawn(TileMap(Tileset([wall], solid=[1]), walls))
        for index, (x, y) in enumerate(starts):
            body = Platformer(SPEED, JUMP_HEIGHT, player=None, run=index % 2 * 2 - 1)
            world.spawn(body, Position(x, y), Box(*BODY), Sprite(look))
            if solids:
                path = [PathFollower([(x, y - 24), (x + 8, y - 24)])] * (index % IN_A_ROOM == 0)
                world.spawn(Solid(one_way=True), Position(x, y - 24), Box(16, 4), *path)
        world.add_systems(think, standard_systems)

    def check():
        return _digest([tuple(at) for _, _, at in sim.world.query(Platformer, Position)], starts)

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(sim, check)


def colliders_hesper(n):
    """Plain boxes that fall and slide. Only the system that stops them is timed."""
    from engine import (
        Box,
        Position,
        TileCollider,
        TileMap,
        Tileset,
        Velocity,
        World,
        move,
        tile_collision,
    )

    (walls, starts), world = _building(n), World()
    world.spawn(TileMap(Tileset([stages.hesper_image(PICTURES[0])], solid=[1]), walls))
    for index, (x, y) in enumerate(starts):
        pace = Velocity((index % 2 * 2 - 1) * SPEED, 0)
        world.spawn(Position(x, y), Box(*BODY), pace, TileCollider())

    def push():
        for _, touching, velocity in world.query(TileCollider, Velocity):
            velocity.x = SPEED if touching.left else -SPEED if touching.right else velocity.x
            velocity.y += GRAVITY * world.dt
        world.run(move)

    def check():
        return _digest([tuple(at) for _, _, at in world.query(TileCollider, Position)], starts)

    return Work(lambda: world.run(tile_collision), check, tidy=push)


def bodies_arcade(n):
    stages.arcade_window()
    from arcade import PhysicsEnginePlatformer, Sprite, SpriteList

    cells, starts = _building(n)
    wall, look = map(stages.arcade_texture, PICTURES)
    height, ticks = len(cells) * TILE, count(1)
    walls, bodies = SpriteList(use_spatial_hash=True), SpriteList()
    for row, column in zip(*(each.tolist() for each in cells.nonzero()), strict=True):
        walls.append(Sprite(wall, 1, (column + 0.5) * TILE, height - (row + 0.5) * TILE))
    bodies.extend(Sprite(look, 1, x, height - y) for x, y in starts)
    for index, body in enumerate(bodies):
        body.change_x = (index % 2 * 2 - 1) * SPEED / 60
    engines = [PhysicsEnginePlatformer(b, None, GRAVITY / 3600, walls=walls) for b in bodies]

    def frame():
        turn = next(ticks)
        for index, (body, engine) in enumerate(zip(bodies, engines, strict=True)):
            if (index + turn) % JUMP_EVERY == 0 and engine.can_jump():
                engine.jump((2 * GRAVITY * JUMP_HEIGHT) ** 0.5 / 60)
            before, pace = body.center_x, body.change_x
            engine.update()
            body.change_x = -pace if body.center_x == before else pace
        stages.arcade_draw(walls, bodies)

    return Work(frame, lambda: _digest([(b.center_x, height - b.center_y) for b in bodies], starts))
