"""A player that leads its targets, thins the rack from its sides, and keeps clear of bombs."""

from engine import Position, World
from games.invaders import art
from games.invaders.aliens import LEFT_WALL, RIGHT_WALL, SAUCER_STEP, bomb_step
from games.invaders.parts import HEIGHT, Alien, Bomb, Phase, Player, Rack, Round, Saucer
from games.invaders.rules import BOLT_HEIGHT, BOLT_STEP, LEAST_X, MOST_X, SHIELD_XS, may_fire

MENU_TICKS = 60
MUZZLE = HEIGHT - BOLT_HEIGHT
CLEARANCE = 10
"""How far to the side of the player's centre a bomb must pass."""
FORESIGHT = 36
"""Bombs that are further off than this many ticks are ignored."""
DODGES = (0, -6, 6, -12, 12, -20, 20, -32, 32)
HALF_ALIEN = 6
SHELTERED = frozenset(left + x for left in SHIELD_XS for x in range(art.SHIELD.shape.width))


def autopilot(world: World) -> list[str]:
    """The actions to hold on this tick."""
    if world.scene != "play":
        return [] if (world.tick + 1) % MENU_TICKS else ["action"]
    move, fire = decide(world)
    held = ["right" if move > 0 else "left"] if move else []
    # Each shot takes a fresh press.
    return [*held, "action"] if fire and not world.input.held("action") else held


def decide(world: World) -> tuple[int, bool]:
    """Which way to move, and whether to fire."""
    game = world.resource(Round)
    if game.phase is not Phase.PLAYING:
        return 0, False
    x = world.single(Player, Position)[2].x
    marks = lead_targets(world)
    # It works on one side of the rack, and the lower an alien is, the more it matters.
    side = 0.6 if game.serial % 2 else -0.6
    urgency = 0.5 + game.serial % 7 / 4
    _, aim = min(
        [(abs(at - x) + side * at - urgency * y + 30 * (at in SHELTERED), at) for at, y in marks]
    )
    goal = dodge(world, x, min(max(aim, LEAST_X), MOST_X))
    move = (goal > x) - (goal < x)
    # It shoots through a shield of its own only at the alien that it has chosen.
    spares_shield = x + move in SHELTERED and x + move != aim
    return move, may_fire(world) and not spares_shield and has_shot(world, x + move, marks)


def lead_targets(world: World) -> list[tuple[float, float]]:
    """Where the lowest alien of each column will be when a bolt fired now reaches it."""
    rack = world.resource(Rack)
    lowest = [world.get(column[0], Position) for column in rack.columns if column]
    speed = rack.dx / world.count(Alien)
    if speed > 0:
        room = RIGHT_WALL - HALF_ALIEN - lowest[-1].x
    else:
        room = LEFT_WALL + HALF_ALIEN - lowest[0].x
    marks: list[tuple[float, float]] = []
    for alien in lowest:
        travel = speed * ((MUZZLE - alien.y) / BOLT_STEP - 1)
        if (travel - room) * speed > 0:
            travel = 2 * room - travel
        marks.append((round(alien.x + travel), alien.y))
    return marks


def has_shot(world: World, x: float, marks: list[tuple[float, float]]) -> bool:
    aims = [at for at, _ in marks]
    for _, saucer, at in world.query(Saucer, Position):
        aims.append(at.x + saucer.direction * SAUCER_STEP / 3 * (MUZZLE - at.y) / BOLT_STEP)
    return any(abs(aim - x) <= 3 for aim in aims)


def dodge(world: World, x: float, goal: float) -> float:
    """The goal if no bomb crosses the way there, or else the nearest safe place."""
    speed = bomb_step(world) / 3
    threats = [
        (at.x, max(ticks, 0), ticks + 15 / speed + 6)
        for _, _, at in world.query(Bomb, Position)
        if -15 / speed - 6 < (ticks := (MUZZLE - 4 - at.y) / speed - 3) < FORESIGHT
    ]
    if not threats:
        return goal
    best, widest = goal, -1.0
    for end in (goal, *[x + step for step in DODGES if LEAST_X <= x + step <= MOST_X]):
        gap = min([least_gap(x, end, *threat) for threat in threats])
        if gap >= CLEARANCE:
            return end
        if gap > widest:
            best, widest = end, gap
    return best


def least_gap(start: float, end: float, bomb: float, arrives: float, leaves: float) -> float:
    """How near the player comes to a bomb while that is level with it, on its way to `end`."""
    first, last = (start + min(max(end - start, -ticks), ticks) for ticks in (arrives, leaves))
    return max(min(first, last) - bomb, bomb - max(first, last), 0)
