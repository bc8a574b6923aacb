import random

import pytest

from engine.assets.audio.sound import Sound
from engine.core.commands import Host, SoundPlayed
from engine.core.errors import HesperError
from engine.core.input import Input
from engine.core.world import World
from engine.features.motion.position import Position
from engine.features.ui.menu import Changed, Choice, Chosen, Item, Menu, Slider
from engine.features.ui.menu_control import run_menus
from engine.features.ui.menu_layout import MenuLayout
from engine.features.ui.widget import Cancelled, Theme, WidgetPainter


class Player:
    def __init__(self, *items, size=(320, 180), **options):
        self.world = World(host=Host(size=size))
        self.menu = Menu(items, **options)
        self.entity = self.world.spawn(self.menu)
        self.world.add_systems(run_menus)
        self.mouse = (0, 0)

    def tick(self, ticks=1, **given):
        self.world.input = Input(mouse=self.mouse, **given)
        self.world.step(ticks)

    def tap(self, *actions):
        for action in actions:
            self.tick(down=(action,), presses=(action,))

    @property
    def layout(self):
        painter = WidgetPainter(self.world, self.menu)
        return MenuLayout(painter, self.menu, painter.center_of(self.entity))

    def point(self, rect, share=0.5):
        scale = self.layout.painter.scale
        self.mouse = int((rect.x + (rect.w - 1) * share) * scale), int(rect.center[1] * scale)


def test_steps_skip_disabled_items_and_go_round():
    player = Player(Item("Continue", enabled=False), "Play", Item("Shop", enabled=False), "Quit")
    assert player.menu.current == "Play"
    player.tap("down", "action", "down", "action", "up", "action")
    assert [event.item for event in player.world.events(Chosen)] == ["Quit", "Play", "Quit"]


@pytest.mark.parametrize("controls", [("down", "enter", "escape"), ("pad:down", "pad:a", "pad:b")])
def test_the_fixed_controls_win_over_whatever_they_are_bound_to(controls):
    player = Player("Play", "Help", "Quit")
    for control in controls:
        player.tick(controls=(control,), presses=("up",))
    assert player.world.events(Chosen) == [Chosen("Help")]
    assert player.world.events(Cancelled) == [Cancelled()]


def test_a_held_key_repeats_after_a_wait_and_stops_at_the_end():
    player = Player(*"abcdef")
    player.tap("down")
    player.tick(20, down=("down",))
    assert player.menu.current == "b"
    player.tick(6, down=("down",))
    assert player.menu.current == "d"
    player.tick(200, down=("down",))
    assert player.menu.current == "f"


def test_keys_held_on_entry_do_nothing():
    player = Player("Play", "Quit")
    player.tick(120, down=("action", "down", "click"))
    assert player.menu.current == "Play"
    assert not player.world.events(Chosen)


def test_the_press_that_spawns_a_menu_does_not_choose_from_it():
    world = World()
    world.add_systems(lambda w: w.input.pressed("action") and w.spawn(Menu(["Buy"])), run_menus)
    world.step(5)
    world.input = Input(presses=("action",))
    world.step()
    assert not world.events(Chosen)


def test_choices_go_round_and_sliders_stop_without_drift():
    player = Player(Choice("Speed", [1, 2, 3]), Slider("Music", 0.7))
    player.tap("left", "action", "down", *["right"] * 5)
    values = [event.value for event in player.world.events(Changed)]
    assert values == [3, 1, 0.8, 0.9, 1]
    assert not player.world.events(Chosen)


@pytest.mark.parametrize("size", [(224, 256), (320, 180), (800, 680)])
def test_a_moving_pointer_selects_and_a_resting_one_does_not(size):
    player = Player("Play", "Help", "Quit", size=size)
    player.point(player.layout.row(2))
    player.tick(3)
    assert player.menu.current == "Play"
    player.point(player.layout.row(2), 0.3)
    player.tick()
    assert player.menu.current == "Quit"
    player.tap("up")
    player.tick(3)
    assert player.menu.current == "Help"
    player.tap("click")
    assert player.world.events(Chosen) == [Chosen("Quit")]


def test_a_click_elsewhere_chooses_nothing_even_when_it_is_also_the_action():
    player = Player("Play", Item("Shop", enabled=False))
    player.tick(presses=("action", "click"))
    player.point(player.layout.row(1))
    player.tap("click")
    assert not player.world.events(Chosen)


def test_a_slider_is_dragged_until_the_button_comes_up():
    player = Player(Slider("Lives", 1, 1, 9, 1), "Back")
    player.point(player.layout.control(0))
    player.tap("click")
    player.mouse = (319, int(player.layout.row(1).center[1]))
    player.tick(down=("click",))
    player.mouse = (0, 0)
    player.tick()
    assert player.world.events(Changed) == [Changed("Lives", 5), Changed("Lives", 9)]


def test_a_click_on_a_choices_left_arrow_steps_back():
    player = Player(Choice("Maze", ["None", "Box", "Cross"]))
    for share in (0, 0, 1):
        player.point(player.layout.control(0), share)
        player.tap("click")
    assert [event.value for event in player.world.events(Changed)] == ["Cross", "Box", "Cross"]


def test_the_wheel_and_the_scrollbar_scroll_a_long_menu():
    player = Player(*map(str, range(40)))
    player.tick(2, wheel=-0.5)
    assert player.menu.current == "1"
    player.tick(wheel=-100)
    assert player.layout.first + player.layout.count == 40
    bar = player.layout.scrollbar
    player.mouse = (bar.x + 1, bar.y)
    player.tap("click")
    assert (player.menu.current, player.layout.first) == ("0", 0)


def test_any_menu_stays_on_screen_with_its_selection_in_view():
    chance = random.Random(2)
    for _ in range(40):
        size = chance.choice([(224, 256), (320, 180), (800, 680)])
        words = ["word " * chance.randrange(1, 20) for _ in range(chance.randrange(1, 25))]
        items = [chance.choice([Item(w, note=w, hint=w), Choice(w, words), w]) for w in words]
        player = Player(*items, size=size, title=words[0])
        player.world.add(player.entity, Position(chance.randrange(900), chance.randrange(900)))
        player.tap(*chance.choices(["up", "down", "right"], k=5))
        layout = player.layout
        assert 0 <= layout.frame.x < layout.frame.right <= layout.painter.width
        assert 0 <= layout.frame.y < layout.frame.bottom <= layout.painter.height
        assert layout.body.contains(layout.row(player.menu.selected).center)


def test_items_may_be_replaced_disabled_or_emptied_while_it_shows():
    player = Player("a", "b", "c", selected=2)
    player.menu.items = ["x", "y"]
    player.menu["y"].enabled = False
    player.tap("action")
    player.menu.items = []
    player.tap("down", "action")
    assert player.world.events(Chosen) == [Chosen("x")]


def test_listing_the_system_twice_is_refused_and_does_not_double_each_step():
    player = Player("a", "b", "c")
    with pytest.raises(ValueError, match="listed twice"):
        player.world.add_systems(run_menus)
    player.tap("down")
    assert player.menu.current == "b"


def test_an_inactive_menu_takes_no_input():
    player = Player("a", "b", active=False)
    player.tap("down", "action", "pause")
    assert player.menu.current == "a"
    assert not player.world._host.recent


def test_the_worlds_theme_gives_sounds():
    move, choose = Sound.synth(pitch=300), Sound.synth(pitch=600)
    player = Player("a", "b")
    player.world.add_resource(Theme(move_sound=move, choose_sound=choose))
    player.tap("down", "left", "action")
    assert [event.sound for event in player.world.events(SoundPlayed)] == [move, choose]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Menu("Play"), "list"),
        (lambda: Menu([3]), "string"),
        (lambda: Menu(["Play"])["Ploy"], "'Play'"),
        (lambda: Choice("Speed", []), "options"),
        (lambda: Choice("Speed", ["Slow"], "slow"), "'Slow'"),
        (lambda: Slider("Music", 2), "range"),
        (lambda: Theme(accent="glod"), "'gold'"),
        (lambda: Theme(scale=1.5), "whole"),
    ],
)
def test_a_mistake_names_its_cure(mistake, message):
    with pytest.raises(HesperError, match=message):
        mistake()


def test_an_item_with_an_id_is_known_by_it_whatever_its_label():
    player = Player(Item("Sound: on", id="sound"), Choice("Tempo", [1, 2], id="speed"), "Quit")
    player.menu["sound"].label = "Quit"
    player.tap("action", "down", "right")
    assert player.world.events(Chosen) == [Chosen("sound")]
    assert player.world.events(Changed) == [Changed("speed", 2)]
    assert player.menu.current == "speed" and player.menu["Tempo"] is player.menu["speed"]
    assert player.menu["Quit"] is player.menu.items[2]
