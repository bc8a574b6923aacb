"""Builds a floor from its plan, and lists the rules that run on it."""

import numpy as np

from engine import Clicked, World, YSorted, standard_systems
from games.dungeon import (
    combat,
    content,
    hero,
    hud,
    inventory,
    items,
    light,
    monsters,
    rules,
    spikes,
    view,
)
from games.dungeon.board import Arrived, Board, Bumped, Stepped, place
from games.dungeon.cells import CREATURES
from games.dungeon.combat import Died, Health, Hurt, Player
from games.dungeon.content import KINDS
from games.dungeon.floors import Floor, Plan
from games.dungeon.quest import Quest, Said
from games.dungeon.terrain import build_terrain


def build_place(world: World, plan: Plan, floor: Floor, sight: int = light.SIGHT) -> int:
    """Spawn a plan's terrain and things, and light them. Returns the terrain's entity."""
    tilemap = build_terrain(plan, floor.palette, world.random)
    terrain, dark = world.spawn(tilemap), np.zeros(tilemap.tiles.shape, bool)
    world.add_resource(Board(tilemap.solid(), tilemap.opaque(), dark, dark.copy()))
    world.add_resource(YSorted((CREATURES,)))
    for y, row in enumerate(plan.rows):
        for x, sign in enumerate(row):
            if sign not in "#.~":
                channel = [plan.wires[x, y]] if (x, y) in plan.wires else []
                place(world, (x, y), *KINDS[sign].make(*channel))
    light.install_lights(world, terrain, floor.molten, sight)
    light.relight(world)
    return terrain


def open_level(world: World, plan: Plan) -> None:
    """Make a plan playable, for the world's Quest or else a new one."""
    if not world.has_resource(Quest):
        world.add_resource(Quest())
    quest = world.resource(Quest)
    terrain = build_place(world, plan, quest.floor)
    dot, _ = world.single(Player)
    world.add(dot, Health(quest.health, quest.most_health))
    view.add_cameras(world, dot, terrain)
    hud.build_hud(world)
    hud.update_hud(world)
    for _, lever in world.query(spikes.Lever):
        world.emit(spikes.Control(lever.position), lever.channel)
    _wire(world)


def _wire(world: World) -> None:
    for kind in KINDS.values():
        for event, handler in kind.on.items():
            world.on(event, handler)
    world.on(Bumped, hero.attack_or_push)
    world.on(Bumped, rules.try_door)
    world.on(Bumped, rules.empty_container)
    world.on(Bumped, rules.take_treasure)
    world.on(Bumped, spikes.pull_lever)
    world.on(Stepped, rules.pick_up)
    world.on(Stepped, rules.press_button)
    world.on(Stepped, rules.take_stairs)
    world.on(Stepped, spikes.step_on_spikes)
    world.on(Arrived, light.show_arrival)
    world.on(rules.Pressed, rules.open_on_signal)
    world.on(spikes.Control, spikes.obey_control)
    world.on(Hurt, combat.take_harm)
    world.on(Hurt, monsters.provoke)
    world.on(Hurt, hero.stop_when_hurt)
    world.on(Died, content.drop_loot)
    world.on(Died, combat.clear_away)
    world.on(items.Gained, items.gain)
    world.on(items.Used, items.use)
    world.on(Clicked, inventory.use_clicked)
    world.on(Said, hud.add_to_log)
    world.add_systems(
        spikes.cycle_spikes,
        hero.steer_dot,
        light.relight,
        monsters.run_monsters,
        monsters.fly_fireballs,
        monsters.show_wounds,
        view.zoom_view,
        hud.update_hud,
        standard_systems,
    )
