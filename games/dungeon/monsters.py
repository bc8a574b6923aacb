"""How monsters behave. Each warns before it strikes, so that a quick player can step aside."""

from dataclasses import dataclass, field

from engine import Animated, Cell, Light, Sprite, World, draw_rect, find_path
from games.dungeon import art, effects, sounds
from games.dungeon.board import (
    At,
    Blocks,
    Board,
    Walker,
    face,
    is_free,
    place,
    remove,
    rest,
    step,
    things_at,
)
from games.dungeon.cells import EFFECTS, ahead, beside, center, steps_between, way_toward
from games.dungeon.combat import Health, Hurt, Named, Player, hurt_cell
from games.dungeon.light import Shines
from games.dungeon.quest import BAD, say
from games.dungeon.spikes import Spikes

AWAKE_WITHIN = 18
NOTICES_WITHIN = 8
RECOVERY = 0.5
_DOZE = 0.5
_GLANCE = 0.1
_DETOUR = 5


@dataclass(slots=True)
class Fighter:
    """Strikes the cell next to it, `wind_up` seconds after taking aim."""

    power: int
    wind_up: float = 0.45
    aim: Cell | None = None
    """The way in which it is about to strike."""


@dataclass(slots=True)
class Patrols:
    """Marches straight on and turns right at anything in its way, but bites Dot."""

    heading: Cell = (1, 0)


@dataclass(slots=True)
class Hunts:
    """Goes for Dot on sight, and then to where it last saw her. It doesn't mind spikes."""

    last_seen: Cell | None = None
    route: list[Cell] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class HitsBack:
    """Sits still until it is hurt, and hunts from then on."""


@dataclass(frozen=True, slots=True)
class Spits:
    """Strikes from afar, with a fireball, when Dot is in its row or column."""


@dataclass(frozen=True, slots=True)
class Fireball:
    """Flies straight until it meets something."""

    heading: Cell
    power: int


def run_monsters(world: World) -> None:
    """Let each monster that is ready take one action. Those far from Dot doze."""
    tick = world.tick
    for entity, walker, fighter, at in world.query(Walker, Fighter, At):
        if walker.ready_at > tick:
            continue
        dot = world.single(Player, At)[2].cell
        if fighter.aim:
            _strike(world, entity, fighter, fighter.aim)
            rest(world, walker, RECOVERY * (2 if world.has(entity, Spits) else 1))
        elif steps_between(at.cell, dot) > AWAKE_WITHIN:
            rest(world, walker, _DOZE)
        else:
            rest(world, walker, _GLANCE)
            if patrols := world.find(entity, Patrols):
                _patrol(world, entity, patrols, at.cell, dot)
            elif hunts := world.find(entity, Hunts):
                _hunt(world, entity, hunts, at.cell, dot)


def fly_fireballs(world: World) -> None:
    """Move each fireball on, and burst it on whatever it meets."""
    for entity, fireball, walker, at in world.query(Fireball, Walker, At):
        if walker.ready_at <= world.tick:
            struck = things_at(world, at.cell, Health)
            if struck or not step(world, entity, fireball.heading):
                cell = at.cell if struck else ahead(at.cell, fireball.heading)
                hurt_cell(world, cell, fireball.power, "A fireball burns")
                if world.resource(Board).shows(at.cell):
                    effects.puff(world, cell, effects.CHIPS)
                remove(world, entity)


def show_wounds(world: World) -> None:
    """Draw a health bar over each wounded monster in sight."""
    for entity, _, health, sprite in world.query(Fighter, Health, Sprite):
        if health.now < health.most and sprite.visible:
            top, filled = -sprite.image.height // 2 - 1, max(1, 12 * health.now // health.most)
            draw_rect(world, (-7, top - 1, 14, 3), "#161020", layer=EFFECTS, follow=entity)
            draw_rect(world, (-6, top, filled, 1), BAD, layer=EFFECTS, follow=entity)


def provoke(world: World, event: Hurt) -> None:
    """Turn a monster that only hits back into a hunter."""
    if world.has(event.thing, HitsBack):
        world.remove(event.thing, HitsBack)
        world.add(event.thing, Hunts())
        world.get(event.thing, Animated).play("angry")
        if world.get(event.thing, Sprite).visible:
            say(world, f"The {world.get(event.thing, Named).name} wakes in a rage!", BAD)


def _patrol(world: World, entity: int, patrols: Patrols, cell: Cell, dot: Cell) -> None:
    onward = ahead(cell, patrols.heading)
    if steps_between(cell, dot) == 1:
        _take_aim(world, entity, way_toward(cell, dot))
    elif is_free(world, onward) and not things_at(world, onward, Spikes):
        step(world, entity, patrols.heading)
    else:
        patrols.heading = -patrols.heading[1], patrols.heading[0]


def _hunt(world: World, entity: int, hunts: Hunts, cell: Cell, dot: Cell) -> None:
    # Sight is symmetric, so it sees Dot exactly when she sees it.
    distance = steps_between(cell, dot)
    if distance <= NOTICES_WITHIN and world.resource(Board).shows(cell):
        surprised, hunts.last_seen = hunts.last_seen is None, dot
        if surprised and distance > 1:
            world.play(sounds.NOTICED, at=center(cell))
            effects.float_text(world, cell, "!", BAD)
            rest(world, world.get(entity, Walker), RECOVERY / 2)
            return
        in_line = cell[0] == dot[0] or cell[1] == dot[1]
        spits = in_line and world.has(entity, Spits) and world.random.random() < 0.6
        if distance == 1 or spits:
            _take_aim(world, entity, way_toward(cell, dot))
            return
    if hunts.last_seen:
        hunts.route = hunts.route or _route_to(world, cell, hunts.last_seen)
        if not hunts.route:
            rest(world, world.get(entity, Walker), _DOZE)
            hunts.last_seen = hunts.last_seen if world.resource(Board).shows(cell) else None
        elif not step(world, entity, way_toward(cell, hunts.route.pop(0))):
            hunts.route.clear()


def _route_to(world: World, cell: Cell, goal: Cell) -> list[Cell]:
    """One step straight at the goal if that is free, which is cheap; else a few steps round."""
    for side in ahead(cell, way_toward(cell, goal)), *beside(cell):
        if steps_between(side, goal) < steps_between(cell, goal) and is_free(world, side):
            return [side]
    blocked = world.resource(Board).solid.copy()
    for _, _, at in world.query(Blocks, At, without=(Player,)):
        blocked[at.cell[::-1]] = True
    path = find_path(blocked, cell, goal) or []
    return path[:_DETOUR] if len(path) <= AWAKE_WITHIN else []


def _take_aim(world: World, entity: int, way: Cell) -> None:
    fighter = world.get(entity, Fighter)
    fighter.aim = way
    face(world, entity, way)
    rest(world, world.get(entity, Walker), fighter.wind_up)
    effects.mark(world, ahead(world.get(entity, At).cell, way), "#ff4048", fighter.wind_up)


def _strike(world: World, entity: int, fighter: Fighter, way: Cell) -> None:
    fighter.aim, target = None, ahead(world.get(entity, At).cell, way)
    if world.has(entity, Spits) and is_free(world, target, flying=True):
        sprite = Sprite(art.FIREBALL.frames[0], EFFECTS, visible=False)
        flight = Fireball(way, fighter.power), Walker(0.1, flies=True), Shines()
        glow = Light(56, "#ff8a30", intensity=1.2, flicker=0.3, visible=False)
        place(world, target, *flight, glow, sprite, Animated(art.FIREBALL))
        world.play(sounds.SPIT, at=center(target))
        effects.lunge(world, entity, way)
    else:
        hurt_cell(world, target, fighter.power, f"The {world.get(entity, Named).name} hits")
        world.play(sounds.SWISH, at=center(target))
        effects.lunge(world, entity, way, slash=BAD)
