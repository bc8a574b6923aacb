"""Dot: held keys walk, a click walks there, and walking into something attacks or works it."""

from dataclasses import dataclass, field

import numpy as np

from engine import Animated, Camera, Cell, World, find_path
from games.dungeon import effects, sounds
from games.dungeon.board import At, Blocks, Board, Bumped, Walker, rest, step, things_at
from games.dungeon.cells import CELL, WAYS, ahead, way_toward
from games.dungeon.combat import Health, Hurt, Player
from games.dungeon.items import USES, Used
from games.dungeon.quest import BAD, HINT, Quest, say
from games.dungeon.rules import Door
from games.dungeon.spikes import PERIOD, Spikes

PACE = 8 / 60
SWING = 0.3
_SPIKE_COST = 40


@dataclass(slots=True)
class Steering:
    """What the player has asked Dot to do."""

    tapped: Cell | None = None
    """A press made while she was busy. She acts on it next, so that none is lost."""
    latest: str = ""
    """Of two held keys, the later one wins."""
    bumped: Cell | None = None
    """What she last walked into. A held key works a lever only once."""
    route: list[Cell] = field(default_factory=list)


def steer_dot(world: World) -> None:
    """Turn the input into Dot's next action."""
    given = world.input
    for dot, steering, walker, at in world.query(Steering, Walker, At):
        for action in given.presses:
            if action in WAYS:
                steering.tapped, steering.latest, steering.route = WAYS[action], action, []
            elif action in USES:
                world.emit(Used(action))
            elif action == "click":
                _plan_route(world, steering, at.cell)
        if walker.ready_at > world.tick:
            continue
        way = _next_way(world, steering, at.cell)
        walked = way is not None and step(world, dot, way)
        if walked:
            world.play(sounds.STEP)
            steering.bumped = None
        elif way:
            steering.bumped = ahead(at.cell, way)
        world.get(dot, Animated).play("walk" if walked else "stand")


def attack_or_push(world: World, event: Bumped) -> None:
    """Swing at what Dot walks into, if it can be hurt; nudge it if not."""
    if world.has(event.walker, Player):
        way = way_toward(world.get(event.walker, At).cell, world.get(event.thing, At).cell)
        attacks = world.has(event.thing, Health)
        if attacks:
            world.emit(Hurt(event.thing, world.resource(Quest).power, "Dot hits"))
        effects.lunge(world, event.walker, way, "white" if attacks else None)
        rest(world, world.get(event.walker, Walker), SWING if attacks else PACE)


def stop_when_hurt(world: World, event: Hurt) -> None:
    """Hand control back to the player when Dot is hurt on her way somewhere."""
    if steering := world.find(event.thing, Steering):
        steering.route = []


def _next_way(world: World, steering: Steering, cell: Cell) -> Cell | None:
    if way := steering.tapped:
        steering.tapped = None
        return way
    down = world.input.down
    for action in steering.latest, *WAYS:
        if action in down:
            goal = ahead(cell, WAYS[action])
            is_spent = goal == steering.bumped and things_at(world, goal, Blocks)
            is_rock = world.resource(Board).solid[goal[1], goal[0]]
            if things_at(world, goal, Health) or not (is_spent or is_rock):
                steering.route = []
                return WAYS[action]
    return _follow_route(world, steering, cell) if steering.route else None


def _follow_route(world: World, steering: Steering, cell: Cell) -> Cell | None:
    route = steering.route
    if not things_at(world, cell, Spikes) and not _can_cross(world, steering):
        return None
    goal, blockers = route[0], things_at(world, route[0], Blocks)
    if not blockers:
        del route[0]
    elif not _is_plain_door(world, blockers[0]):
        route.clear()
    return way_toward(cell, goal)


def _can_cross(world: World, steering: Steering) -> bool:
    """Whether the spikes just ahead stay down for long enough. Locked ones end the walk."""
    for steps, cell in enumerate(steering.route, 1):
        found = [world.get(thing, Spikes) for thing in things_at(world, cell, Spikes)]
        if not found:
            break
        if found[0].up and found[0].ticks_left is None:
            steering.route = []
            say(world, "These spikes stay up. A lever must work them.", HINT)
            return False
        if not found[0].safe_for(min(round(steps * PACE / world.dt), PERIOD - 2)):
            return False
    return True


def _is_plain_door(world: World, thing: int) -> bool:
    return world.find(thing, Door) == Door("push")


def _plan_route(world: World, steering: Steering, start: Cell) -> None:
    """Find a way to the clicked cell through what Dot has seen, round spikes if there is one."""
    board, (_, camera) = world.resource(Board), world.query(Camera)[0]
    if not camera.pane.contains(world.input.mouse):
        return
    x, y = (int(side // CELL) for side in camera.to_world(world.input.mouse))
    rows, columns = board.solid.shape
    if not (0 <= x < columns and 0 <= y < rows):
        return
    blocked, cost = board.solid | ~board.seen, np.ones((rows, columns), int)
    for thing, _, at in world.query(Blocks, At):
        is_hidden = world.has(thing, Walker) and not board.shows(at.cell)
        if at.cell != (x, y) and not (is_hidden or _is_plain_door(world, thing)):
            blocked[at.cell[::-1]] = True
    for _, spikes, at in world.query(Spikes, At):
        if spikes.up or spikes.ticks_left is not None:
            cost[at.cell[::-1]] = _SPIKE_COST
    route = find_path(blocked, start, (x, y), cost=cost)
    steering.route, steering.tapped = route or [], None
    effects.mark(world, (x, y), BAD if route is None else HINT, 0.4)
