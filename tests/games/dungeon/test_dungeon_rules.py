import numpy as np
import pytest

from engine import Animated, Camera, Listens, Sprite, TileMap, World
from engine.testing import locate
from games.dungeon import art
from games.dungeon.board import At, Board, Bumped
from games.dungeon.cells import center
from games.dungeon.combat import Health, Player
from games.dungeon.hud import Hud
from games.dungeon.light import IN_SIGHT, REMEMBERED
from games.dungeon.monsters import Fighter
from games.dungeon.quest import Finished, Quest, Said
from games.dungeon.spikes import Control, Lever, Spikes, cycle_spikes

GAUNTLET = """
    ##########
    #/..######
    #..@^^^.>#
    ##########
"""


def walk(sim, *actions):
    for action in actions:
        sim.tap(action)
        sim.step(18)


def click(sim, cell):
    sim.point(*sim.world.query(Camera)[0][1].to_screen(center(cell)))
    sim.tap("click")


def where(sim, kind=Player):
    return sim.world.single(kind, At)[2].cell


def health(sim, kind=Player):
    return sim.world.single(kind, Health)[2].now


def bag(sim):
    return sim.world.resource(Quest).bag


def switches(sim, ticks):
    """Whether the first spikes are up after one tick, and the ticks on which that changes."""
    _, spikes = sim.world.query(Spikes)[0]
    states = []
    for _ in range(ticks):
        sim.step()
        states.append(spikes.up)
    return states[0], [n + 1 for n in range(1, ticks) if states[n] != states[n - 1]]


def test_dot_walks_to_the_lever_pulls_it_and_crosses_the_spikes(drawn):
    sim = drawn(GAUNTLET, wired="/^")
    sim.step()
    assert all(spikes.up for _, spikes in sim.world.query(Spikes))
    walk(sim, "up", "left", "left")
    assert sim.world.single(Lever)[1].position == 2
    walk(sim, "down")
    sim.hold("right")
    sim.step(60)
    assert (where(sim), health(sim)) == ((8, 2), 16)
    assert sim.events(Finished) == [Finished("descended")]


def test_raised_spikes_hurt_at_each_step(drawn):
    sim = drawn(GAUNTLET, wired="/^")
    walk(sim, "right", "right")
    assert health(sim) == 10


def test_spikes_hurt_whoever_stands_on_them_as_they_rise(drawn):
    sim = drawn("##### #@^.# #####")
    walk(sim, "right")
    assert health(sim) == 16
    sim.step(60)
    assert health(sim) == 13


def test_spikes_start_down_and_switch_every_second_for_an_hour(drawn):
    sim = drawn("##### #@.^# #####")
    assert switches(sim, 200) == (False, [60, 120, 180])
    world = World()
    world.add_resource(sim.world.resource(Board))
    spikes = Spikes()
    world.spawn(spikes, At((3, 1)), Animated(art.SPIKES))
    for _ in range(60 * 3600 - 1):
        cycle_spikes(world)
    assert spikes.up
    cycle_spikes(world)
    assert spikes == Spikes()


@pytest.mark.parametrize("before", [20, 80])
@pytest.mark.parametrize(
    ("position", "then"),
    [(0, (False, [60, 120])), (1, (True, [])), (2, (False, [])), (3, (False, [60, 120]))],
)
def test_a_control_sets_the_spikes_on_its_channel(drawn, before, position, then):
    sim = drawn("##### #@.^# #####", wired="^")
    sim.step(before)
    sim.world.emit(Control(position), "a")
    assert switches(sim, 150) == then


@pytest.mark.parametrize(("position", "channel"), [(7, "a"), (-1, "a"), (1, "b")])
def test_an_unknown_control_or_another_channel_changes_nothing(drawn, position, channel):
    sim = drawn("##### #@.^# #####", wired="^")
    assert sim.world.single(Listens)[1].channel == "a"
    sim.step(20)
    sim.world.emit(Control(position), channel)
    assert switches(sim, 110) == (False, [40, 100])


def test_each_press_pulls_the_lever_once_and_it_goes_round(drawn):
    sim = drawn("#### #/@# ####", wired="/")
    sim.hold("left")
    sim.step(90)
    sim.release("left")
    walk(sim, "left", "left", "left")
    assert [control.position for control in sim.events(Control)] == [1, 2, 3, 0, 1]


def test_a_locked_door_takes_a_key(drawn):
    sim = drawn("###### #k@L.# ######")
    walk(sim, "right", "right")
    assert where(sim) == (2, 1)
    walk(sim, "left", "right", "right", "right", "right")
    assert (where(sim), bag(sim)["key"]) == ((4, 1), 0)


def test_a_button_lifts_the_gate_on_its_channel(drawn):
    sim = drawn("###### #_@G.# ######", wired="_G")
    walk(sim, "right", "right")
    assert where(sim) == (2, 1)
    walk(sim, "left", "right", "right", "right")
    assert where(sim) == (4, 1)


def test_a_chest_gives_once_and_coins_are_picked_up(drawn):
    sim = drawn("##### #@$C# #####")
    walk(sim, "right", "right", "right")
    assert (bag(sim)["gold"], bag(sim)["bomb"]) == (45, 2)


def test_a_potion_heals_by_key_or_click_and_is_never_wasted(drawn):
    sim = drawn("#### #@!# ####", health=3)
    walk(sim, "right", "potion")
    assert (health(sim), bag(sim)["potion"]) == (11, 1)
    sim.point(*locate(sim.world, "potion"))
    walk(sim, "click")
    assert (health(sim), bag(sim)["potion"]) == (16, 0)
    bag(sim)["potion"] = 1
    walk(sim, "potion", "potion")
    assert bag(sim)["potion"] == 1
    assert sim.world.resource(Hud).log[-1].text == "You aren't hurt. ×2"


def test_a_bomb_hurts_only_what_is_near_and_in_sight(drawn):
    sim = drawn("############ #t#@.t...t.# ############")
    sim.tap("bomb")
    sim.step()
    assert [hp.now for _, _, hp in sim.world.query(Fighter, Health)] == [12, 4, 12]
    assert health(sim) == 16


def test_a_shut_door_hides_a_room_and_seen_cells_are_remembered(drawn):
    sim = drawn("################## #$@+t............# #..#.............# ##################")
    light = lambda x: tuple(sim.world.query(TileMap)[0][1].light[1, x])  # noqa: E731
    toad = sim.world.single(Fighter, Sprite)[2]
    assert (light(4)[3], toad.visible) == (0, False)
    walk(sim, "right")
    assert (light(4)[3], toad.visible) == (255, True)
    assert light(2) == light(8) == IN_SIGHT
    walk(sim, "down", "left")
    assert (light(8), sim.world.resource(Board).seen[1, 14]) == (REMEMBERED, False)


@pytest.mark.gl
def test_the_lantern_fades_with_distance_and_shines_through_a_door_once_it_is_open(drawn):
    sim = drawn("########### #.@+......# ###########")
    sim.world.resource(Board).seen[:] = sim.world.resource(Board).stale = True
    sim.step()

    def red(column):
        x, y = map(int, sim.world.query(Camera)[0][1].to_screen(center((column, 1))))
        return np.asarray(sim.screenshot())[y - 8 : y + 8, x - 8 : x + 8, 0].mean()

    behind_the_door = red(4)
    assert red(1) > 3 * behind_the_door
    walk(sim, "right")
    assert red(4) > 3 * behind_the_door and red(4) > red(6) > red(8)


def test_a_patrol_keeps_to_its_round_whatever_it_sees(drawn):
    sim = drawn("######## #b..~.@# #...~..# ########")
    visited = []
    for _ in range(200):
        sim.step()
        if where(sim, Fighter) not in visited:
            visited.append(where(sim, Fighter))
    assert visited == [(2, 1), (3, 1), (3, 2), (2, 2), (1, 2), (1, 1)]


def test_a_hunter_waits_until_it_sees_dot_and_then_finds_a_way_round(drawn):
    sim = drawn("######## #@+.~.s# ###.~..# ###....# ########")
    sim.step(120)
    assert where(sim, Fighter) == (6, 1)
    walk(sim, "right")
    sim.step(240)
    assert where(sim, Fighter) == (2, 1)
    assert health(sim) < 16


def test_stepping_off_the_marked_cell_dodges_a_blow(drawn):
    sim = drawn("##### #.@s# #####")
    sim.step(15)
    assert sim.world.single(Fighter)[1].aim == (-1, 0)
    walk(sim, "left")
    assert (health(sim), sim.world.single(Fighter)[1].aim) == (16, None)


def test_a_toad_only_hits_back(drawn):
    sim = drawn("#### #@t# ####")
    sim.step(200)
    assert health(sim) == 16
    walk(sim, "right")
    sim.step(40)
    assert (health(sim), health(sim, Fighter)) == (13, 10)


def test_an_imp_spits_fire_across_a_pool(drawn):
    sim = drawn("######## #@.~~.i# ########")
    sim.step(400)
    assert Said("A fireball burns you for 2.", "#ff7a72") in sim.events(Said)


def test_spikes_kill_a_hunter_that_crosses_them(drawn):
    sim = drawn("######### #/@^^^.s# #########", wired="/^")
    sim.step(150)
    assert not sim.world.query(Fighter)
    assert health(sim) == 16


def test_the_star_is_held_fast_until_the_warden_falls(drawn):
    sim = drawn("##### #A@W# #####", power=99)
    walk(sim, "left")
    assert not sim.events(Finished)
    walk(sim, "right", "left")
    assert sim.events(Finished) == [Finished("won")]


def test_a_click_walks_round_spikes_and_through_a_door(drawn):
    sim = drawn("######## #@^.+..# #...#..# ########")
    sim.world.resource(Board).seen[:] = True
    click(sim, (6, 2))
    visited = set()
    for _ in range(120):
        sim.step()
        visited.add(where(sim))
    assert where(sim) == (6, 2)
    assert (2, 1) not in visited


@pytest.mark.parametrize("wait", range(0, 120, 13))
def test_a_click_waits_for_spikes_that_it_must_cross(drawn, wait):
    sim = drawn("####### #@^^^.# #######")
    sim.step(wait)
    click(sim, (5, 1))
    sim.step(170)
    assert (where(sim), health(sim)) == ((5, 1), 16)


@pytest.mark.parametrize("key", ["right", "down"])
def test_a_held_key_ends_the_walk_to_a_click(drawn, key):
    sim = drawn("######## #@.....# #......# #......# #......# ########")
    sim.world.resource(Board).seen[:] = True
    sim.hold(key)
    sim.step()
    click(sim, (6, 1))
    sim.step(10)
    sim.release(key)
    stop = where(sim)
    sim.step(90)
    assert where(sim) == stop
    assert not sim.events(Bumped)


def test_a_click_stops_short_of_locked_spikes_and_ignores_the_unseen(drawn):
    sim = drawn("######### #/@.^.#.# #########", wired="/^")
    for cell, end in ((7, 1), (2, 1)), ((5, 1), (3, 1)):
        click(sim, cell)
        sim.step(60)
        assert (where(sim), health(sim)) == (end, 16)
