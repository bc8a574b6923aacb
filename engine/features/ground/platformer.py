"""A character that runs, jumps and climbs."""

from dataclasses import KW_ONLY, dataclass, field
from math import floor, inf, sqrt
from typing import Literal

from engine.assets.maps.tileset import Trait
from engine.core.errors import BadValue
from engine.core.input import Input
from engine.core.rect import Point
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.collision.bodies import Box, check_length
from engine.features.ground.tile_collision import TileCollider
from engine.features.motion.gravity import gravity_of
from engine.features.motion.position import Position, Velocity
from engine.features.tiles.tilemap import TileMap, corner

JumpKind = Literal["ground", "air", "wall"]

_AIR_CONTROL = 0.65
_WALL_KICK_TIME = 0.15
"""For so long after a wall jump, it can't steer back to the wall."""
_WALL_SLIDE = 0.2
"""The part of `fall_speed` at which it slides down a wall that it can jump from."""
_PUSHED = 0.5
"""How far up or down must be pushed to count."""
_ROUNDING = 1e-9


@dataclass(slots=True)
class Platformer:
    """Runs, jumps and climbs. Its entity needs a Position and a Box, and is given the rest.

    A player drives it. With `player=None`, a system sets `run`, `climb` and `jump` instead.
    """

    speed: float = 110
    jump_height: float = 52
    jump_time: float | None = None
    """Seconds to the top of a jump, which sets its own gravity. None takes the world's Gravity."""
    _: KW_ONLY
    run_up: float = 0.1
    """Seconds from standing to full speed, and back. 0 is at once."""
    short_jump: float = 0.35
    """The part of the climb still to come that is kept when the button is let go."""
    fall_speed: float = 360
    climb_speed: float = 60
    coyote_time: float = 0.1
    """How long after leaving a ledge it can still jump."""
    jump_buffer: float = 0.1
    """How long before landing a press still counts."""
    nudge: float = 4
    """How far it is moved round a corner or up a step. It replaces its TileCollider's."""
    air_jumps: int = 0
    wall_jump: bool = False
    player: int | None = 0
    jump_action: str | None = None
    """None is "jump" if the game has that action, and otherwise "action"."""

    run: float = 0
    """From -1, left, to 1, right."""
    climb: float = 0
    """From -1, up, to 1, down. Down also drops through one-way ground."""
    jump: bool = False
    """Whether the button is down. It jumps when this becomes true."""

    on_ground: bool = field(default=False, init=False)
    climbing: bool = field(default=False, init=False)
    facing: int = field(default=1, init=False)
    """-1 or 1: the way that it last ran."""

    _held: bool = field(default=False, init=False, repr=False)
    _rising: bool = field(default=False, init=False, repr=False)
    _jumps_used: int = field(default=0, init=False, repr=False)
    _wall: int = field(default=0, init=False, repr=False)
    # Seconds left, for each of: a press, the ground, a wall, and a wall jump's kick.
    _wish: float = field(default=0, init=False, repr=False)
    _footing: float = field(default=0, init=False, repr=False)
    _grip: float = field(default=0, init=False, repr=False)
    _kick: float = field(default=0, init=False, repr=False)
    _last_dt: float = field(default=0, init=False, repr=False)
    _fall: float = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        for name in "jump_height", "fall_speed", *["jump_time"] * (self.jump_time is not None):
            check_length(getattr(self, name), f"A Platformer's {name}")
        for name in "speed", "run_up", "short_jump", "climb_speed", "coyote_time", "jump_buffer":
            value = getattr(self, name)
            if not (isinstance(value, int | float) and 0 <= value < inf):
                raise BadValue(f"A Platformer's {name} is {value!r}. Give a number from 0 up.")


@dataclass(frozen=True, slots=True)
class Jumped:
    """A Platformer has jumped: from the "ground" or a ladder, in the "air", or off a "wall"."""

    entity: int
    kind: JumpKind = "ground"


@dataclass(frozen=True, slots=True)
class Landed:
    """A Platformer has come down on the ground, at that speed."""

    entity: int
    speed: float


@drives(Platformer, phase="physics", order=17, moves=False)
def run_platformers(world: World) -> None:
    """Turn what each Platformer is asked to do into its Velocity. List it before `move`."""
    rows = world.query(Platformer, TileCollider, Velocity)
    if len(rows) < world.count(Platformer):
        _equip(world)
        rows = world.query(Platformer, TileCollider, Velocity)
    dt, gravity = world.dt, gravity_of(world)
    down, pull = -1 if gravity.y < 0 else 1, abs(gravity.y)
    for entity, body, collider, velocity in rows:
        if body.player is not None:
            _read_input(body, _input_of(world, body.player))
        if body.jump is not body._held:
            body._held = body.jump
            if body.jump:
                body._wish = body.jump_buffer + 2 * _ROUNDING
        if not dt:
            continue
        # Speeds are those of the middle of a tick, so the arc is exact however long ticks are.
        elapsed, body._last_dt = (dt + body._last_dt) / 2, dt
        own = (
            pull
            if body.jump_time is None
            else 2 * body.jump_height / (body.jump_time * body.jump_time)
        )
        fall, run, collider.nudge = velocity.y * down + own * elapsed, body.run, body.nudge
        if body.on_ground:
            body._footing, body._jumps_used = body.coyote_time + dt, 0
        if run:
            body.facing = 1 if run > 0 else -1
        if body._kick > 0:
            body._kick -= dt
        elif (gap := run * body.speed - velocity.x) and body.speed:
            most = body.speed * dt / body.run_up if body.run_up else inf
            most *= 1 if body.on_ground else _AIR_CONTROL
            velocity.x += most if gap > most else -most if gap < -most else gap
        if body.wall_jump:
            fall = _slide_on_wall(body, collider, fall, dt)
        if body.climb or body.climbing or collider.drop:
            fall = _climb(world, entity, body, velocity, fall * down) * down
            collider.drop = body.climbing or body.climb > _PUSHED
        if body._wish > _ROUNDING:
            fall = _jump(world, entity, body, velocity, own, fall)
        elif body._rising and (fall >= 0 or not body.jump):
            body._rising, fall = False, fall if fall >= 0 else fall * sqrt(body.short_jump)
        body._footing -= dt if body._footing > 0 else 0
        body._fall = fall = fall if fall < body.fall_speed else body.fall_speed
        velocity.y = fall * down


@drives(Platformer, phase="physics", order=45, moves=False)
def land_platformers(world: World) -> None:
    """Tell each Platformer whether it stands, and emit `Landed`. List it after `tile_collision`."""
    upright = gravity_of(world).y >= 0
    for entity, body, collider, _ in world.query(Platformer, TileCollider, Velocity):
        if (collider.bottom if upright else collider.top) is not body.on_ground:
            body.on_ground = not body.on_ground
            if body.on_ground:
                body.climbing = False
                world.emit(Landed(entity, max(body._fall, 0)))


def _equip(world: World) -> None:
    for entity, _ in world.query(Platformer):
        if not (world.has(entity, Box) and world.has(entity, Position)):
            raise BadValue(f"Entity {entity} is a Platformer. Give it a Position and a Box.")
        for kind in Velocity, TileCollider:
            if not world.has(entity, kind):
                world.add(entity, kind())


def _input_of(world: World, player: int) -> Input:
    if player == 0:
        return world.input
    inputs = world.inputs
    if player not in range(len(inputs)):
        raise BadValue(
            f"A Platformer's player is {player!r}, but the game has players={len(inputs)}. "
            "Count from 0, or give None to drive it yourself."
        )
    return inputs[player]


def _read_input(body: Platformer, keys: Input) -> None:
    known = keys.down + keys.presses if keys.actions is None else keys.actions
    action = body.jump_action or ("jump" if "jump" in known else "action")
    body.run, body.climb = keys.axis("left", "right"), keys.axis("up", "down")
    body.jump = keys.held(action)
    if keys.pressed(action):
        body._wish = body.jump_buffer + 2 * _ROUNDING


def _jump(
    world: World, entity: int, body: Platformer, velocity: Velocity, pull: float, fall: float
) -> float:
    """Jump if it can, and give its downward speed."""
    kind: JumpKind
    if body._footing > _ROUNDING or body.climbing:
        kind = "ground"
    elif body._grip > 0:
        kind, body._kick, body.facing = "wall", _WALL_KICK_TIME, -body._wall
        velocity.x = -body._wall * body.speed
    elif body._jumps_used < body.air_jumps:
        kind, body._jumps_used = "air", body._jumps_used + 1
    else:
        body._wish -= world.dt
        return fall
    body._wish = body._footing = body._grip = 0
    body._rising, body.climbing = True, False
    world.emit(Jumped(entity, kind))
    return pull * world.dt / 2 - sqrt(2 * pull * body.jump_height)


def _slide_on_wall(body: Platformer, collider: TileCollider, fall: float, dt: float) -> float:
    if body.on_ground or collider.left is collider.right:
        body._grip = 0 if body.on_ground else max(body._grip - dt, 0)
        return fall
    body._wall, body._grip = 1 if collider.right else -1, body.coyote_time + dt
    return min(fall, body.fall_speed * _WALL_SLIDE)


def _climb(world: World, entity: int, body: Platformer, velocity: Velocity, vy: float) -> float:
    """Take hold of a ladder, move on it or let go. Gives its vertical speed."""
    (x, y), half, dt = world.get(entity, Position), world.get(entity, Box).h / 2, world.dt
    feet, wanted = y + half, body.climb if abs(body.climb) > _PUSHED else 0
    # To go down, the ladder must be under its feet, unless it is in the air.
    from_top = wanted > 0 and body.on_ground
    ladder = _ladder_at(world, x, feet + 1 if from_top else y, feet + (1 if wanted > 0 else -1e-3))
    body.climbing = ladder is not None and (body.climbing or bool(wanted and not body._rising))
    if ladder is None or not body.climbing:
        return vy
    middle, top = ladder
    body._jumps_used = 0
    if wanted and not body.run:
        velocity.x = min(max((middle - x) / dt, -body.climb_speed), body.climb_speed)
    return max(wanted * body.climb_speed, (top - feet) / dt)


def _ladder_at(world: World, x: float, high: float, low: float) -> Point | None:
    """The middle of a ladder that is at `x` between two heights, and its top if that is near."""
    for entity, tilemap in world.query(TileMap):
        (left, top), (w, h) = corner(world.find(entity, Position)), tilemap.cell_size
        column, last = floor((x - left) / w), floor((low - top) / h)
        first = max(floor((high - top) / h), 0)
        if 0 <= column < tilemap.size[0] and last >= 0:
            above = max(first - 1, 0)
            cells = tilemap.traits(slice(above, last + 1), slice(column, column + 1))
            rows = ((cells[:, 0] & Trait.LADDER.value).nonzero()[0] + above).tolist()
            if rows and rows[-1] >= first:
                return left + (column + 0.5) * w, top + rows[0] * h
    return None
