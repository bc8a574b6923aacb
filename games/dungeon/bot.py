"""Plays the game with the player's own actions. It knows the whole floor, and never dodges."""

from engine import Cell, Menu, World, find_path, path_distances
from games.dungeon.board import At, Blocks, Board, Walker, things_at
from games.dungeon.cells import WAYS, ahead, beside, steps_between
from games.dungeon.combat import Health
from games.dungeon.hero import Steering
from games.dungeon.items import BOMB_REACH, POTION_HEALS
from games.dungeon.monsters import Fighter, HitsBack, Hunts
from games.dungeon.quest import Quest
from games.dungeon.rules import Button, Door, Guardian, Holds, Pickup, Stairs, Treasure
from games.dungeon.scenes import NEW_GAME
from games.dungeon.spikes import STUCK_DOWN, Lever, Spikes

_MENU_PAUSE = 45
_WORTH_A_BOMB = 14


class Bot:
    """Gathers all that it can reach, works each puzzle, fights what comes, and goes down."""

    def __init__(self) -> None:
        self.route: list[Cell] = []
        self.last_tick = 0

    def __call__(self, world: World) -> list[str]:
        """The actions to hold on this tick."""
        if world.tick != self.last_tick + 1:
            self.route = []
        self.last_tick = world.tick
        for _, menu in world.query(Menu):
            action = "action" if menu.current in (NEW_GAME, "Resume", "Back") else "down"
            return [action] if world.tick % _MENU_PAUSE == _MENU_PAUSE - 1 else []
        for _, _, walker, at, health in world.query(Steering, Walker, At, Health):
            is_ready = world.tick and walker.ready_at <= world.tick + 1 and not world.input.down
            return self._act(world, at.cell, health) if is_ready else []
        return []

    def _act(self, world: World, cell: Cell, health: Health) -> list[str]:
        bag = world.resource(Quest).bag
        if bag["potion"] and health.now <= min(POTION_HEALS, health.most - POTION_HEALS):
            return ["potion"]
        for action, way in WAYS.items():
            for foe in things_at(world, ahead(cell, way), Fighter):
                if not world.has(foe, HitsBack):
                    worth_it = bag["bomb"] and _threat(world, cell) >= _WORTH_A_BOMB
                    return ["bomb" if worth_it else action]
        if self.route and self.route[0] == cell:
            del self.route[0]
        if not self.route or self.route[0] not in beside(cell):
            self.route = _plan(world, cell)
        if not self.route:
            return []
        onward = self.route[0]
        if len(self.route) == 1:
            self.route = []
        return [action for action, way in WAYS.items() if ahead(cell, way) == onward]


def _threat(world: World, cell: Cell) -> int:
    near = world.query(Hunts, At, Health)
    return sum(hp.now for _, _, at, hp in near if steps_between(at.cell, cell) <= BOMB_REACH)


def _plan(world: World, start: Cell) -> list[Cell]:
    """The way to the nearest errand or, once none is left, to the way out."""
    blocked = world.resource(Board).solid.copy()
    for thing, _, at in world.query(Blocks, At, without=(Health,)):
        blocked[at.cell[::-1]] = world.find(thing, Door) != Door("push")
    for _, spikes, at in world.query(Spikes, At):
        blocked[at.cell[::-1]] = spikes.up or spikes.ticks_left is not None
    for _, _, at in world.query(Stairs, At):
        blocked[at.cell[::-1]] = True
    distances = path_distances(blocked, start)
    for goals in _errands(world), _cells(world, Guardian), _cells(world, Stairs, Treasure):
        ranked = [(min(distances[y, x] for x, y in beside(goal)), goal) for goal in goals]
        for distance, goal in sorted(ranked):
            if distance < blocked.size and goal != start and not things_at(world, goal, Spikes):
                blocked[goal[::-1]] = False
                return find_path(blocked, start, goal) or []
    return []


def _errands(world: World) -> list[Cell]:
    has_key = world.resource(Quest).bag["key"]
    return [
        *_cells(world, Pickup, Holds, Button),
        *(at.cell for _, lever, at in world.query(Lever, At) if lever.position != STUCK_DOWN),
        *(at.cell for _, door, at in world.query(Door, At) if has_key and door.needs == "key"),
    ]


def _cells(world: World, *kinds: type) -> list[Cell]:
    return [at.cell for kind in kinds for _, at, _ in world.query(At, kind)]
