import numpy as np
import pytest

from engine import (
    Button,
    Caption,
    Choice,
    Draggable,
    Game,
    Image,
    Layout,
    Markup,
    Menu,
    Panel,
    Position,
    Progress,
    Skin,
    Slider,
    Sprite,
    TextField,
    Theme,
    standard_systems,
)
from engine.render.painter import Painter
from engine.testing import check_determinism, click, locate, run_monkey
from tests.features.ui.players import press, rect, slide, start

GEM = Image.circle(5, "cyan")


def everything(world):
    form = world.spawn(Panel(), Layout(anchor="left", margin=8))
    for widget in (
        Caption("Settings", GEM),
        TextField("Name", text="a long name that scrolls along", limit=40),
        Choice("Mute", hint="No sound"),
        Choice("Mode", [f"Mode {n}" for n in range(20)]),
        Slider("Music", 0.5),
        Progress(0.4, "40%"),
    ):
        world.spawn(widget, Layout(form))
    rows = world.spawn(Panel(), Layout(anchor="right", margin=8, height=100))
    for number in range(20):
        world.spawn(Button(f"Row {number}"), Layout(rows))
    world.spawn(Position(200, 20), Button(icon=GEM, id="gem"), Draggable())
    world.add_systems(standard_systems)


GAME = Game("Everything", everything)


def mid_drag(sim):
    slide(sim, locate(sim.world, "gem"), (190, 120), let_go=False)


def mid_scroll(sim):
    x, y = locate(sim.world, "Row 3")
    slide(sim, (x, y), (x, y - 31), let_go=False)


def mid_edit(sim):
    click(sim, "Name")
    press(sim, "end", "left_ctrl+left_shift+left")
    sim.type("é")
    press(sim, "left_shift+left", "left_shift+left")


def mid_choice(sim):
    click(sim, "Mode")
    press(sim, *["down"] * 12)


def mid_tooltip(sim):
    sim.point(*locate(sim.world, "Mute"))
    sim.step(40)


def carry_on(sim):
    sim.point(250, 60)
    sim.type("x")
    sim.step()
    sim.release("click")
    press(sim, "enter")
    return sim.digest()


def picture(sim):
    return np.asarray(sim.screenshot())


@pytest.mark.gl
@pytest.mark.parametrize("begin", [mid_drag, mid_scroll, mid_edit, mid_choice, mid_tooltip])
def test_a_snapshot_in_the_middle_restores_to_the_same_picture_and_carries_on(begin):
    sim, other = GAME.simulate(), GAME.simulate()
    idle = picture(sim)
    begin(sim)
    snapshot, middle = sim.snapshot(), picture(sim)
    end = carry_on(sim)
    assert not np.array_equal(idle, middle) and not np.array_equal(middle, picture(sim))
    for restored in sim, other:
        restored.restore(snapshot)
        assert np.array_equal(picture(restored), middle)
        assert carry_on(restored) == end


def test_random_input_breaks_nothing_and_replays():
    run_monkey(GAME, seeds=(0, 1), ticks=500)
    check_determinism(GAME, ticks=120)


@pytest.mark.gl
def test_a_list_draws_nothing_outside_itself():
    def build(world):
        rows = world.spawn(Panel(scroll=9), Layout(height=50))
        for _ in range(9):
            world.spawn(Button("Wide row", GEM), Layout(rows))
        return rows

    sim, rows = start(build)
    ys, xs = np.nonzero(picture(sim).any(axis=2))
    assert (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1) == rect(sim, rows)


@pytest.mark.gl
def test_a_nine_slice_keeps_its_corners_and_stretches_the_rest():
    image = Image.from_pattern(
        ["RGGR", "BWWB", "RGGR"], {"R": "red", "G": "lime", "B": "blue", "W": "white"}
    )
    theme = Theme(skins={"panel": Skin(image, 1, scale=2)})
    layout = Layout(anchor="top_left", width=30, height=20, theme=theme)
    sim, _ = start(lambda world: world.spawn(Panel(), layout))
    expected = np.repeat(np.repeat(image.pixels[..., :3], (2, 16, 2), 0), (2, 13, 13, 2), 1)
    assert np.array_equal(picture(sim)[:20, :30], expected)


@pytest.mark.gl
def test_the_focus_shows_only_once_keys_are_used_and_changes_show_at_once():
    sim, go = start(lambda world: world.spawn(Button("Go")))
    accent = (0xFF, 0xD2, 0x57)
    click(sim, "Go")
    assert not (picture(sim) == accent).all(axis=2).any()
    press(sim, "down")
    x, y, w, _ = map(int, rect(sim, go))
    assert tuple(picture(sim)[y, x + w // 2]) == accent
    before = picture(sim)
    sim.world.get(go, Button).label = "No"
    assert not np.array_equal(picture(sim), before)
    sim.world.despawn(go)
    assert not picture(sim).any()


@pytest.mark.gl
def test_a_sprite_can_lie_between_two_widgets():
    def build(world):
        world.spawn(Panel(), Layout(width=100, height=100, layer=1))
        world.spawn(Position(160, 90), Sprite(Image.solid(60, 60, "red"), 2, screen=True))
        world.spawn(Panel(), Layout(width=20, height=20, layer=3))

    row = picture(start(build)[0])[90]
    assert [tuple(row[x]) == (255, 0, 0) for x in (120, 140, 160)] == [False, True, False]


@pytest.mark.gl
@pytest.mark.parametrize("kind", [Caption, Button])
def test_markup_keeps_its_colours_and_icons_when_it_is_wrapped_or_cut_short(kind):
    words = Markup("[red]Pay[/] {gem} for a very long [lime]sword[/]", gem=GEM)
    sim, _ = start(lambda world: world.spawn(kind(words), Layout(width=70)))
    colours = {colour for _, colour in sim.screenshot().getcolors()}
    assert {(255, 0, 0), (0, 255, 255)} <= colours
    assert ((0, 255, 0) in colours) == (kind is Caption)


def test_all_the_widgets_and_a_menu_take_one_draw():
    sim = GAME.simulate()
    sim.world.spawn(Menu(["Play"]))
    assert sum(len(pane.batches) for pane in sim.frame(Painter()).panes) == 1
