"""The aliens' side of the rules: the march and its beat, the bombs and the saucer."""

from engine import (
    Animated,
    Damaging,
    Mask,
    Position,
    Rect,
    Sprite,
    World,
    collisions,
    entities_in_rect,
)
from games.invaders import art
from games.invaders.parts import (
    HEIGHT,
    WIDTH,
    Alien,
    Bolt,
    Bomb,
    Burst,
    Friendly,
    Hostile,
    Invaded,
    Kind,
    Phase,
    Player,
    PlayerKilled,
    Rack,
    Round,
    Saucer,
    SaucerCame,
    SaucerWent,
    Stepped,
    height_of,
    place,
)

ROWS, COLUMNS, PITCH, RACK_X = 5, 11, 16, 24
START_HEIGHTS = (120, 96, 80, 72, 72, 72, 64, 64, 64)
STEP, LAST_STEP_RIGHT, DROP = 2, 3, 8
LEFT_WALL, RIGHT_WALL = 9, 213
SHIELD_TOP, INVASION_HEIGHT, GROUND = 64, 40, 16
BEATS = (
    *((50, 52), (43, 46), (36, 39), (28, 34), (22, 28), (17, 24), (13, 21), (10, 19)),
    *((8, 16), (7, 14), (6, 13), (5, 12), (4, 11), (3, 9), (2, 7), (1, 5)),
)
"""With at least that many aliens, a note lasts that many ticks."""

BOMB_COLUMNS = {
    Kind.PLUNGER: (1, 7, 1, 1, 1, 4, 11, 1, 6, 3, 1, 1, 11, 9, 2, 8),
    Kind.SQUIGGLY: (11, 1, 6, 3, 1, 1, 11, 9, 2, 8, 2, 11, 4, 7, 10),
}
RELOADS = ((3100, 7), (2100, 8), (1100, 11), (300, 16), (0, 48))
"""From that score up, every other bomb must have made more than that many steps."""
FEW_ALIENS = 8
SAUCER_TICKS, SAUCER_HEIGHT, SAUCER_STEP = 1536, 208, 2

_KINDS = tuple(Kind)
_PAST_LEFT_WALL = Rect(LEFT_WALL + 1 - PITCH, 0, PITCH, HEIGHT)
_PAST_RIGHT_WALL = Rect(RIGHT_WALL, 0, PITCH, HEIGHT)


def spawn_rack(world: World, wave: int) -> None:
    # After the last height in the table, the waves go round from its second.
    height = START_HEIGHTS[0 if wave == 1 else 1 + (wave - 2) % (len(START_HEIGHTS) - 1)]
    rack = world.add_resource(Rack(RACK_X, height, [[] for _ in range(COLUMNS)]))
    for row in range(ROWS):
        image, shape = art.ALIENS[row][0]
        for column, living in enumerate(rack.columns):
            at = place(RACK_X + PITCH * column, height + PITCH * row, shape)
            living.append(world.spawn(Alien(row, column), Hostile(), at, Sprite(image, 2), shape))


def march(world: World) -> None:
    """Move one alien, so that the rack ripples, and speeds up as it thins."""
    rack = world.resource(Rack)
    if world.resource(Round).phase is not Phase.PLAYING:
        return
    if rack.frozen:
        rack.frozen -= 1
        return
    if not rack.waiting:
        start_ripple(world, rack)
    entity = rack.waiting.pop()
    position = world.get(entity, Position)
    position.teleport(position.x + rack.dx, position.y + rack.dy)
    image, shape = art.ALIENS[world.get(entity, Alien).row][rack.frame]
    world.get(entity, Sprite).image = image
    world.add(entity, shape)
    if rack.dy:
        height = height_of(position, shape)
        if height < SHIELD_TOP:
            world.add(entity, Damaging())
        if height < INVASION_HEIGHT:
            world.emit(Invaded())


def start_ripple(world: World, rack: Rack) -> None:
    rightward = rack.dx > 0
    # The bolt keeps the hostiles' shapes up to date. Asking for aliens would read them all again.
    past = entities_in_rect(world, _PAST_RIGHT_WALL if rightward else _PAST_LEFT_WALL, Hostile)
    turning = any(world.has(entity, Alien) for entity in past)
    rack.waiting = [entity for entity, _ in reversed(world.query(Alien))]
    right_step = LAST_STEP_RIGHT if len(rack.waiting) == 1 else STEP
    rack.dx = right_step if rightward != turning else -STEP
    rack.dy = DROP * turning
    rack.x, rack.height, rack.frame = rack.x + rack.dx, rack.height - rack.dy, 1 - rack.frame


def keep_beat(world: World) -> None:
    rack = world.resource(Rack)
    if world.resource(Round).phase is not Phase.PLAYING:
        return
    if not rack.beat_clock:
        aliens = world.count(Alien)
        rack.beat_clock = next(ticks for least, ticks in BEATS if aliens >= least)
        world.emit(Stepped(rack.note))
        rack.note = (rack.note + 1) % 4
    rack.beat_clock -= 1


def bomb_step(world: World) -> int:
    """How far a bomb falls on each of its turns."""
    return 5 if world.count(Alien) <= FEW_ALIENS else 4


def run_bombs(world: World) -> None:
    """Give one kind of bomb its turn: to fall if it is in the air, and otherwise to be dropped."""
    if world.resource(Round).phase is not Phase.PLAYING:
        return
    kind = _KINDS[world.tick % 3]
    for entity, bomb, position in world.query(Bomb, Position):
        if bomb.kind is kind:
            fall(world, entity, bomb, position)
            return
    if may_drop(world, kind):
        drop(world, kind)


def may_drop(world: World, kind: Kind) -> bool:
    game = world.resource(Round)
    reload = next(steps for score, steps in RELOADS if game.score >= score)
    return not (
        world.tick < game.truce_until
        or any(bomb.steps <= reload for _, bomb, _ in world.query(Bomb, Position))
        or (kind is Kind.PLUNGER and world.count(Alien) == 1)
        or (kind is Kind.SQUIGGLY and world.count(Saucer))
    )


def drop(world: World, kind: Kind) -> None:
    rack = world.resource(Rack)
    if kind is Kind.ROLLING:
        _, _, player = world.single(Player, Position)
        column = min(max(int(player.x - rack.x) // PITCH, 0), COLUMNS - 1)
    else:
        table = BOMB_COLUMNS[kind]
        column = table[rack.tries[kind.value] % len(table)] - 1
        rack.tries[kind.value] += 1
    if rack.columns[column]:
        alien = world.get(rack.columns[column][0], Position)
        spawn_bomb(world, kind, Position(alien.x, alien.y + 7))


def spawn_bomb(world: World, kind: Kind, position: Position) -> int:
    image, shape = art.BOMBS[kind.value][0]
    blast = Damaging(art.BOMB_BLAST)
    return world.spawn(Bomb(kind), Hostile(), position, Sprite(image, 3), shape, blast)


def fall(world: World, entity: int, bomb: Bomb, position: Position) -> None:
    position.y += bomb_step(world)
    bomb.steps += 1
    frames = art.BOMBS[bomb.kind.value]
    image, shape = frames[bomb.steps % len(frames)]
    world.get(entity, Sprite).image = image
    world.add(entity, shape)
    for mover, victim in collisions(world, Bomb, Friendly):
        if mover != entity:
            continue
        burst_bomb(world, entity)
        if bolt := world.find(victim, Bolt):
            bolt.spent = True
        else:
            at = world.get(victim, Position)
            world.emit(PlayerKilled(at.x, at.y))
    if world.alive(entity) and height_of(position, shape) <= GROUND:
        burst_bomb(world, entity)


def burst_bomb(world: World, entity: int) -> None:
    position = world.get(entity, Position)
    world.emit(Burst(position.x, position.y, bolt=False))
    world.despawn(entity)


def run_saucer(world: World) -> None:
    rack = world.resource(Rack)
    if world.resource(Round).phase is not Phase.PLAYING:
        return
    if world.count(Saucer) and world.tick % 3 == 0:
        entity, saucer, position, shape = world.single(Saucer, Position, Mask)
        position.x += SAUCER_STEP * saucer.direction
        if abs(position.x - WIDTH / 2) > (WIDTH + shape.width) / 2:
            remove_saucer(world, entity, points=0)
    if rack.height < START_HEIGHTS[0]:
        rack.saucer_clock += 1
        if rack.saucer_clock % SAUCER_TICKS == 0 and world.count(Alien) >= FEW_ALIENS:
            spawn_saucer(world, from_left=rack.shots % 2 == 1)


def spawn_saucer(world: World, from_left: bool) -> int:
    shape = art.SAUCER_SHAPE
    world.emit(SaucerCame())
    return world.spawn(
        Saucer(1 if from_left else -1),
        Hostile(),
        place(-shape.width if from_left else WIDTH, SAUCER_HEIGHT, shape),
        Sprite(art.SAUCER.frames[0], 2),
        Animated(art.SAUCER),
        shape,
    )


def remove_saucer(world: World, entity: int, points: int) -> None:
    position = world.get(entity, Position)
    world.emit(SaucerWent(position.x, position.y, points))
    world.despawn(entity)
