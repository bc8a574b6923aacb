import pytest

from engine import GridMover, Input, Position, SeenBy, Text, tail_of
from engine.testing import check_determinism, play_script, run_monkey, step_until
from games.snake import game
from games.snake.duel import COUNTDOWN, GROWTH, Bitten, Duel, Rival, RoundOver, opposite
from games.snake.duel_looks import Banner
from games.snake.mazes import GRID, MAZES
from games.snake.rules import START, Apple, Setup, Star
from games.snake.scenes import Records, online, title, versus
from games.snake.skin import pieces_of
from games.snake.versus import Match, match_over


def duel(*resources):
    """A round at its start, whose only apples are out of the way."""
    sim = game.simulate(1, versus, resources=resources)
    for (entity, _), tile in zip(sim.world.query(Apple), [(0, 0), (19, 15)], strict=True):
        put(sim, Apple(tile, 0), entity)
    sim.step(COUNTDOWN - 1)
    return sim


def put(sim, food, replacing=None):
    if replacing:
        sim.world.despawn(replacing)
    sim.world.spawn(food, Position(*GRID.center(food.tile)))


def rivals(sim):
    return [rival for _, rival in sim.world.query(Rival)]


def drive(sim, *routes):
    """Each route is a turn, or "-", for each tile. It ends early with the round."""
    for turns in zip(*map(str.split, routes), strict=True):
        for player, turn in enumerate(turns):
            if turn != "-":
                sim.tap(turn, player=player)
        before = rivals(sim)[0].toward
        step_until(sim, lambda: rivals(sim)[0].toward != before or sim.events(RoundOver))  # noqa: B023
    return sim.events(RoundOver)


@pytest.mark.parametrize("maze", MAZES)
def test_every_maze_is_the_same_from_both_sides(maze):
    walls = MAZES[maze]
    assert walls == set(map(opposite, walls))
    assert walls.isdisjoint([*START, (8, 6), (9, 6), (10, 6)])


def test_the_title_leads_to_versus_and_to_the_lobby():
    sim = game.simulate()
    play_script(sim, "-:2 down down down action -:2 down action")
    assert sim.stage.host.lobby is not None
    play_script(sim, "up action -:30")
    assert sim.scene is versus


def test_running_into_the_other_snake_loses():
    assert drive(duel(), "- - down - - -", "- - - - - -") == [RoundOver(1)]
    assert drive(duel(), "- - - - - -", "- - up - - -") == [RoundOver(0)]


@pytest.mark.parametrize("fed", [None, 0, 1])
def test_head_on_the_longer_wins(fed):
    sim = duel()
    if fed is not None:
        put(sim, Apple((8, 6) if fed == 0 else opposite((8, 6)), 0))
    assert drive(sim, "- - down - right -", "- - up left - -") == [RoundOver(fed)]


def test_an_apple_grows_a_snake_by_several_tiles():
    sim = duel()
    put(sim, Apple((8, 6), 0))
    drive(sim, "- " * 7, "- " * 7)
    assert [len(rival.tiles) for rival in rivals(sim)] == [4 + GROWTH, 4]
    assert len(tail_of(sim.world, sim.world.query(Rival)[0][0])) == 3 + GROWTH


def test_fangs_bite_a_tail_off():
    sim = duel()
    put(sim, Star(opposite((8, 6)), 600, 600))
    rivals(sim)[0].growing = 9
    assert drive(sim, "- " * 9, "- - - - up - - - -") == []
    [bitten] = sim.events(Bitten)
    green = rivals(sim)[0]
    assert bitten.lost[0] == (8, 6) and len(green.tiles) == 5
    assert len(tail_of(sim.world, bitten.head)) == 4
    assert {skin.tile for _, skin, _ in pieces_of(sim.world, bitten.head)} >= set(green.tiles)


def test_three_rounds_win_the_match_and_a_rematch_starts_afresh():
    sim = duel(Setup("Fast", "Garden"), Match((2, 1)))
    drive(sim, "- " * 7, "down - - - - - -")
    step_until(sim, lambda: sim.scene is match_over)
    assert sim.status()["wins"] == [3, 1]
    play_script(sim, "-:2 action -:30")
    assert (sim.scene, sim.status()["wins"]) == (versus, [0, 0])
    play_script(sim, "1.pause -:2 up action -:30")
    assert sim.scene is title


def test_online_it_is_the_hosts_maze_and_it_waits_for_one_who_drops_out():
    sim = game.simulate(1, online, stored=[Records(last=Setup("Easy", "Pillars"))])
    assert sim.world.resource(Duel).walls == MAZES["Pillars"]
    assert [text.text for _, _, text in sim.world.query(SeenBy, Text)] == ["You", "You"]
    sim.step(COUNTDOWN + 20)
    place = sim.world.query(GridMover)[0][1].progress
    for _ in range(300):
        sim.advance(Input(others=(Input(presence="away"),)))
    assert sim.world.query(GridMover)[0][1].progress == place
    assert sim.world.single(Banner)[1].words == "Waiting for Violet"
    sim.step(5)
    assert sim.world.single(Banner)[1].words == "3"


def test_it_is_deterministic_and_survives_a_monkey():
    check_determinism(game, ticks=130, scene=versus)
    run_monkey(game, [0], 700, scene=versus)
