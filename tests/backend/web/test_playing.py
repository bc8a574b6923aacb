"""The three games in Chromium, from title to game over, at a desk and on a phone."""

import pytest

from tests.backend.web.players import DESKTOP, SIDEWAYS, UPRIGHT, Player

pytestmark = pytest.mark.slow

HEAD = """
from engine import GridMover, Position
list(sim.worlds[0].single(GridMover, Position)[2])"""
CANNON = """
from engine import Position
from games.invaders.parts import Player
sim.world.single(Player, Position)[2].x"""
SHOTS = """
from engine import SoundPlayed
from games.invaders import sounds
sum(played.sound == sounds.LASER for played in sim.events(SoundPlayed))"""
DOT = """
from games.dungeon.board import At
from games.dungeon.combat import Player
cell = sim.worlds[0].single(Player, At)[2].cell
cell"""
# The way to walk to the nearest monster. Beside one, Dot just stands and takes it.
WAY_TO_TROUBLE = """
from engine import find_path
from games.dungeon.board import At, Board
from games.dungeon.cells import WAYS, ahead
from games.dungeon.combat import Player
from games.dungeon.monsters import Hunts
world = sim.worlds[0]
cells, solid = [at.cell for *_, at in world.query(Player, At)], world.resource(Board).solid
paths = [find_path(solid, cell, at.cell) for cell in cells for *_, at in world.query(Hunts, At)]
path = min(filter(None, paths), key=len, default=[])
[[name, way] for name, way in WAYS.items() if path[1:] and ahead(cells[0], way) == path[0]]"""


@pytest.fixture
def player(visit):
    visits = []

    def start(game, screen):
        visits.append(visit(game, "?seed=3", **screen))
        return Player(visits[-1].page)

    yield start
    assert [error for seen in visits for error in seen.errors] == []


def test_snake_by_mouse_and_keys(player):
    me = player("snake", DESKTOP)
    me.picture("snake-desktop-title")
    assert not me.page.is_visible("#pause")
    # The second maze has walls.
    me.click(me.menu_item("Maze", 70))
    me.wait()
    me.click(me.menu_item("Play"))
    me.reach("play")
    x, y = me.python(HEAD)
    me.press("ArrowUp")
    me.until("hesper.status().phase !== 'waiting'")
    me.picture("snake-desktop-play")
    me.reach("game_over")
    assert me.python(HEAD)[0] == x and me.python(HEAD)[1] < y
    me.picture("snake-desktop-over")
    me.press("Enter")
    me.reach("play")


def test_snake_by_swipes(player):
    me = player("snake", UPRIGHT)
    me.picture("snake-phone-title")
    assert not me.page.is_visible("#stick")
    me.tap(me.menu_item("Maze", 70))
    me.wait()
    me.tap(me.menu_item("Play"))
    me.reach("play")
    me.tap(me.middle("#pause"))
    me.reach("paused")
    me.tap(me.menu_item("Resume"))
    me.reach("play")
    x, y = me.python(HEAD)
    me.swipe(5, 60)
    me.picture("snake-phone-play")
    me.reach("game_over")
    assert me.python(HEAD)[0] == x and me.python(HEAD)[1] > y
    me.picture("snake-phone-over")
    me.tap(me.menu_item("Title"))
    me.reach("title")


def test_invaders_by_keys(player):
    me = player("invaders", {"viewport": {"width": 640, "height": 520}})
    me.picture("invaders-desktop-title")
    me.press("Enter")
    me.reach("play")
    start = me.python(CANNON)
    me.page.keyboard.down("KeyD")
    me.wait(10)
    me.page.keyboard.up("KeyD")
    me.press("Space")
    assert (me.python(CANNON) > start, me.python(SHOTS)) == (True, 1)
    me.picture("invaders-desktop-play")
    me.reach("game_over", ticks=8000)
    me.picture("invaders-desktop-over")
    me.click(me.menu_item("Title"))
    me.reach("title")


def test_invaders_by_two_thumbs(player):
    me = player("invaders", UPRIGHT)
    me.picture("invaders-phone-title")
    me.tap(me.menu_item("Play"))
    me.reach("play")
    start = me.python(CANNON)
    me.fingers("Start", me.stick(1, 0), me.middle("[data-action=action]"))
    me.wait(10)
    me.fingers("End")
    assert (me.python(CANNON) > start, me.python(SHOTS)) == (True, 1)
    me.picture("invaders-phone-play")
    me.reach("game_over", ticks=8000)
    me.picture("invaders-phone-over")
    me.tap(me.middle("[data-action=action]"))
    me.reach("play")


def walk_into_trouble(me, step):
    while (status := me.status)["scene"] != "ending":
        assert status["ticks"] < 10_000
        for name, way in me.python(WAY_TO_TROUBLE):
            step(name, way)
        me.wait(8)
    me.reach("ending")
    assert me.status["outcome"] != "won"


def test_dungeon_by_mouse_and_keys_goes_on_after_a_reload(player):
    me = player("dungeon", DESKTOP)
    me.picture("dungeon-desktop-title")
    me.click(me.menu_item("New game"))
    me.reach("floor")
    start = me.python(DOT)
    me.press("Arrow" + me.python(WAY_TO_TROUBLE)[0][0].title())
    me.wait(15)
    assert (moved := me.python(DOT)) != start
    me.page.reload()
    me.started()
    me.click(me.menu_item("Continue"))
    me.reach("floor")
    assert me.python(DOT) == moved
    me.picture("dungeon-desktop-play")
    walk_into_trouble(me, lambda name, way: me.press("Arrow" + name.title()))
    me.picture("dungeon-desktop-over")


def test_dungeon_by_the_stick(player):
    me = player("dungeon", SIDEWAYS)
    me.picture("dungeon-phone-title")
    me.tap(me.menu_item("New game"))
    me.reach("floor")
    me.picture("dungeon-phone-play")
    walk_into_trouble(me, lambda name, way: me.tap(me.stick(*way)))
    me.picture("dungeon-phone-over")
