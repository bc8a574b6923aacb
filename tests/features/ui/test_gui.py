import warnings

import pytest

from engine import (
    Button,
    Cancelled,
    Caption,
    Changed,
    Choice,
    Chosen,
    Clicked,
    Dialogue,
    Draggable,
    Dropped,
    Entered,
    Game,
    Gui,
    Layout,
    Menu,
    NotFound,
    Panel,
    Position,
    Slider,
    TextField,
    pointer_taken,
    run_gui,
    standard_systems,
)
from engine.features.ui.display import explained
from engine.features.ui.tree import tree_of
from engine.testing import click, drag, locate
from tests.features.ui.players import press, rect, slide, start

DEVICES = pytest.mark.parametrize(
    ("up", "down", "left", "right", "confirm", "back"),
    [
        ("up", "down", "left", "right", "enter", "escape"),
        ("w", "s", "a", "d", "space", "p"),
        ("pad:up", "pad:stick_down", "pad:left", "pad:right", "pad:a", "pad:b"),
    ],
)


def column(*widgets, panel=None, **layout):
    def build(world):
        box = world.spawn(panel or Panel(), Layout(**layout))
        parts = (widget if isinstance(widget, tuple) else (widget,) for widget in widgets)
        return [box, *(world.spawn(*each, Layout(box)) for each in parts)]

    return start(build)


def long_list():
    return column(*(Button(f"Row {n}") for n in range(30)), height=80)


def gui(sim):
    return sim.world.resource(Gui)


def test_a_click_is_a_press_and_a_release_on_one_enabled_button():
    sim, (_, go, _, _) = column(Button("Go"), Button("Stay"), Button("Shut", enabled=False))
    click(sim, "Shut")
    drag(sim, "Go", "Stay")
    drag(sim, (0, 0), "Go")
    assert not sim.events(Clicked)
    click(sim, "Go")
    assert sim.events(Clicked) == [Clicked(go)]


def test_clicks_that_come_within_one_slow_frame_each_land_where_they_were_made():
    sim, (_, first, second) = column(Button("A"), Button("B"))
    for label in "ABA":
        sim.point(*locate(sim.world, label))
        sim.controls.control("mouse:left", 1)
        sim.controls.control("mouse:left", 0)
    sim.point(0, 0)
    sim.step(8)
    assert sim.events(Clicked) == [Clicked(first), Clicked(second), Clicked(first)]
    assert sim.world.input.mouse == (0, 0)


def test_the_top_widget_takes_the_click_by_layer_and_then_by_spawn_order():
    def build(world):
        return [world.spawn(Button("Go"), Layout(layer=layer)) for layer in (2, 2, 1)]

    sim, (_, top, _) = start(build)
    click(sim, (160, 90))
    assert sim.events(Clicked) == [Clicked(top)]


@pytest.mark.parametrize("menu_on_top", [True, False])
def test_menus_and_buttons_are_in_one_stack(menu_on_top):
    def build(world):
        world.spawn(Menu(["Play"], layer=999 + 2 * menu_on_top))
        world.spawn(Button("Go"))
        world.on(Chosen, lambda world, event: world.despawn(event.entity))

    sim, _ = start(build)
    click(sim, (160, 90))
    assert (len(sim.events(Chosen)), len(sim.events(Clicked))) == (menu_on_top, not menu_on_top)


def test_a_click_on_a_button_does_not_turn_a_dialogues_page():
    def build(world):
        world.spawn(Dialogue(["One", "Two"], speed=1000))
        world.spawn(Position(160, 20), Button("Go"))

    sim, _ = start(build)
    click(sim, "Go")
    assert sim.world.single(Dialogue)[1].page == 0
    click(sim, (5, 5))
    assert sim.world.single(Dialogue)[1].page == 1


@pytest.mark.parametrize("widget", [lambda: Button("Go"), lambda: Menu(["Go"])])
def test_the_game_can_tell_before_and_after_that_a_widget_took_the_click(widget):
    shots = []

    def shoot(world):
        given = world.input
        if (given.pressed("click") or given.released("click")) and not pointer_taken(world):
            shots.append(given.mouse)

    def scene(world):
        world.spawn(widget())
        for event in Clicked, Chosen:
            world.on(event, lambda world, event: world.despawn(event.entity))
        world.add_systems(shoot, standard_systems, lambda world: shoot(world))

    sim = Game("Shots", scene).simulate()
    sim.point(160, 90)
    sim.hold("click")
    sim.step()
    assert not shots
    sim.release("click")
    sim.step()
    # A menu has gone by the time that the button comes up.
    assert len(shots) == 2 * bool(sim.events(Chosen))
    shots.clear()
    click(sim, (160, 90))
    assert len(shots) == 4


def test_clicks_pass_through_a_bare_panel_and_a_caption():
    sim, _ = column(Caption("Score"), panel=Panel(bare=True, padding=20))
    sim.point(160, 90)
    sim.step()
    assert not pointer_taken(sim.world)


@DEVICES
def test_keys_and_pads_move_the_focus_by_place_and_work_each_widget(
    up, down, left, right, confirm, back
):
    widgets = Button("Shut", enabled=False), Choice("Mute"), Slider("Music", 0.5)
    sim, (_, _, mute, _, _, go) = column(*widgets, Choice("Mode", ["A", "B", "C"]), Button("Go"))
    press(sim, confirm, down)
    assert gui(sim).focus == mute
    press(sim, confirm, down, right, right, left, down, confirm, down, back)
    press(sim, confirm, down, down, down, up, confirm, down, down, confirm)
    assert sim.events(Changed) == [
        Changed("Mute", True),
        *(Changed("Music", value) for value in (0.6, 0.7, 0.6)),
        Changed("Mode", "B"),
    ]
    assert sim.events(Clicked) == [Clicked(go)]


def test_the_focus_moves_through_a_grid_and_tab_goes_round():
    sim, (_, *cells) = column(*map(Button, "abcdef"), panel=Panel("grid", columns=3))
    visited = []
    for key in "right", "right", "down", "right", "right", "up", "left_shift+tab", "tab":
        press(sim, key)
        visited.append(cells.index(gui(sim).focus))
    assert visited == [0, 1, 4, 5, 5, 2, 1, 2]


def test_a_hud_that_is_not_focusable_leaves_the_keys_to_the_game_but_has_shortcuts():
    sim, (_, _, fire) = column(Button("Go"), Button("Fire", action="pause"), focusable=False)
    press(sim, "down", "enter", "escape")
    assert (gui(sim).focus, sim.events(Clicked)) == (None, [Clicked(fire)])


def test_a_modal_panel_takes_all_input_and_the_focus():
    sim, _ = column(Button("Under"), anchor="top_left")
    world = sim.world
    press(sim, "down")
    world.spawn(Menu(["Play"]), Position(280, 20))
    modal = world.spawn(Panel(modal=True), Layout(channel="ask"))
    yes = world.spawn(Button("Yes"), Layout(modal))
    with pytest.raises(NotFound, match="covered"):
        click(sim, "Under")
    sim.step()
    press(sim, "enter", "escape")
    click(sim, (10, 10))
    assert (sim.events(Clicked), sim.events(Chosen)) == ([Clicked(yes)], [])
    assert [event.entity for event in sim.events(Cancelled)] == [modal]


def test_a_slider_follows_the_pointer_past_its_ends_and_a_drop_down_closes_on_a_miss():
    sim, (_, slider, _, _) = column(Slider("", 0), Choice("Mode", range(40)), Button("Go"))
    drag(sim, slider, (319, 0))
    click(sim, "Mode")
    click(sim, (1, 1))
    assert gui(sim).opened is None
    click(sim, "Mode")
    click(sim, "31")
    assert sim.events(Changed) == [Changed("", 0.5), Changed("", 1), Changed("Mode", 31)]


def test_a_list_scrolls_by_wheel_finger_bar_and_focus_and_hides_what_is_clipped():
    sim, (box, *rows) = long_list()
    panel, (x, y, w, h) = sim.world.get(box, Panel), rect(sim, box)
    click(sim, (160, y + h + 10))
    sim.point(160, 90)
    sim.scroll(-1)
    sim.step()
    assert panel.scroll == 33
    slide(sim, (160, 100), (160, 90), (160, 70))
    assert (panel.scroll, sim.events(Clicked)) == (63, [])
    slide(sim, (x + w - 3, y + h - 8), (x + w - 3, 179))
    assert rect(sim, rows[-1])[1] + 17 == y + h - 6
    press(sim, "tab", *["down"] * 10)
    assert gui(sim).focus == rows[10] and y < locate(sim.world, "Row 10")[1] < y + h


def test_the_click_helper_scrolls_to_its_label_in_lists_and_menus():
    sim, (_, *rows) = long_list()
    for number in 29, 3:
        click(sim, f"Row {number}")
    assert sim.events(Clicked) == [Clicked(rows[29]), Clicked(rows[3])]
    with pytest.raises(NotFound, match="Row 3"):
        click(sim, "Rov 3")
    sim.world.spawn(Menu([f"Item {n}" for n in range(40)]))
    click(sim, "Item 38")
    assert sim.events(Chosen) == [Chosen("Item 38")]


def test_keys_scroll_a_list_of_words():
    sim, (box, *_) = column(*(Caption("Words") for _ in range(30)), height=80)
    press(sim, "down", "down", "down")
    assert sim.world.get(box, Panel).scroll == 34


@pytest.mark.parametrize("speed", [0, 1, 4])
def test_a_tooltip_waits_for_the_pointer_or_the_focus_and_a_click_puts_it_away(speed):
    def shown():
        node = explained(gui(sim), tree_of(sim.world))
        return node and node.widget.hint

    sim, _ = column(Button("Go", hint="Start"), Button("Shut", hint="Why", enabled=False))
    sim.world.time_scale = speed
    sim.point(*locate(sim.world, "Shut"))
    sim.step(20)
    assert shown() is None
    sim.step(10)
    assert shown() == "Why"
    click(sim, "Go")
    sim.step(60)
    assert shown() is None
    slide(sim, *[locate(sim.world, "Go")] * 30, let_go=False)
    assert shown() == "Start"
    slide(sim, (0, 0))
    press(sim, "down")
    sim.step(30)
    assert shown() == "Start"


def test_a_drag_is_dropped_on_a_widget_or_the_game_and_is_no_click():
    sim, (_, sword, slot) = column((Button("Sword"), Draggable()), Button("Slot"))
    drag(sim, "Sword", "Slot")
    drag(sim, "Sword", (9, 7))
    home = locate(sim.world, "Sword")
    slide(sim, home, (0, 0), home)
    slide(sim, home, (0, 0), let_go=False)
    assert gui(sim).dragged == sword and pointer_taken(sim.world)
    press(sim, "escape")
    slide(sim, (0, 0))
    assert sim.events(Dropped) == [Dropped(sword, slot), Dropped(sword, None)]
    assert (sim.events(Dropped)[1].point, sim.events(Clicked)) == ((9, 7), [])
    click(sim, "Sword")
    assert sim.events(Clicked) == [Clicked(sword)]


@DEVICES
def test_keys_and_pads_carry_too(up, down, left, right, confirm, back):
    things = (Button("Sword"), Draggable()), (Button("Tower"), Draggable(step=100))
    sim, (_, sword, tower) = column(*things)
    press(sim, down, confirm, down, back, confirm, confirm, confirm, down, confirm)
    press(sim, confirm, left, left, confirm)
    assert sim.events(Clicked) == [Clicked(sword)]
    assert sim.events(Dropped) == [Dropped(sword, tower), Dropped(tower, None)]
    assert sim.events(Dropped)[1].point[0] == 0


def test_a_widget_that_goes_while_it_is_in_hand_is_let_go():
    sim, (_, sword, mode) = column((Button("Sword"), Draggable()), Choice("Mode", ["A", "B"]))
    slide(sim, locate(sim.world, "Sword"), (0, 0), let_go=False)
    sim.world.despawn(sword)
    slide(sim, (5, 5))
    click(sim, "Mode")
    sim.world.get(mode, Layout).visible = False
    sim.point(0, 0)
    press(sim, "enter")
    assert not sim.events(Dropped) and not sim.events(Changed) and not pointer_taken(sim.world)


def test_a_field_in_a_panel_types_only_once_it_is_clicked_and_stays():
    sim, (_, name, go) = column(TextField("Name"), Button("Go", action="left"))
    sim.type("no")
    sim.step()
    click(sim, "Name")
    sim.type("Ada")
    press(sim, "a", "space", "enter")
    sim.type("no")
    sim.step()
    assert (sim.events(Changed), sim.events(Entered)) == (
        [Changed("Name", "Ada")],
        [Entered("Ada")],
    )
    assert sim.world.get(name, TextField).text == "Ada" and not sim.events(Clicked)
    press(sim, "tab", "down", "enter")
    assert sim.events(Clicked) == [Clicked(go)]


def test_a_gamepad_fills_a_field_in_a_panel():
    sim, _ = column(TextField("Name", limit=2))
    press(sim, *(f"pad:{move}" for move in ("down", "a", "up", "up", "a", "up", "a")))
    assert sim.events(Entered) == [Entered("BA")]


@pytest.mark.parametrize("in_panel", [True, False])
def test_text_is_selected_by_keys_and_by_dragging_and_typing_replaces_it(in_panel):
    box = TextField(text="one two three", limit=20)
    sim, _ = start(lambda world: world.spawn(box, *[Layout()] * in_panel))
    if in_panel:
        press(sim, "down", "enter")
    press(sim, "left_ctrl+left_shift+left", "left_shift+left")
    assert box.selected == " three"
    sim.type("!")
    press(sim, "home", "left_shift+right", "delete")
    assert box.text == "ne two!"
    press(sim, "right_ctrl+a")
    assert box.selected == box.text
    press(sim, "left")
    assert (box.selected, box.caret) == ("", 0)
    slide(sim, (210, 90), (0, 90))
    assert box.selected == "ne two!"
    sim.type("\b")
    sim.step()
    assert box.text == ""


def test_the_caret_steps_over_a_letters_marks():
    box = TextField(text="कि👩\u200d🚀")
    sim, _ = start(lambda world: world.spawn(box))
    press(sim, "left_shift+left")
    assert box.selected == "👩\u200d🚀"
    press(sim, "left", "left")
    assert box.caret == 0


def test_a_forgotten_system_is_named_and_run_gui_alone_is_enough():
    def forgetful(world):
        world.spawn(Button("Go"))

    def enough(world):
        world.spawn(TextField(), Layout(world.spawn(Panel())))
        world.add_systems(run_gui)

    with pytest.warns(UserWarning, match="run_gui"):
        Game("Forgot", forgetful).simulate().step(2)
    with warnings.catch_warnings(action="error"):
        Game("Enough", enough).simulate().step(2)
