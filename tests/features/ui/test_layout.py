import random

import pytest

from engine import (
    BadType,
    BadValue,
    Button,
    Caption,
    Draggable,
    Gui,
    Image,
    Layout,
    Panel,
    Position,
    Progress,
    Rect,
    Skin,
    Theme,
)
from engine.features.ui.tree import tree_of
from engine.runtime.codec.names import find_type, stable_name
from tests.features.ui.players import rect, start


def laid_out(panel, layout, *layouts):
    """The rectangles of a panel and of buttons with those options."""

    def build(world):
        box = world.spawn(panel, layout)
        return [box, *(world.spawn(Button(), Layout(box, **own)) for own in layouts)]

    sim, entities = start(build)
    return [rect(sim, entity) for entity in entities]


def test_a_button_is_centred_on_its_position_or_on_the_screen():
    sim, (placed, plain) = start(
        lambda world: (world.spawn(Position(50, 40), Button("Go")), world.spawn(Button("Go")))
    )
    assert Rect(*rect(sim, placed)).center == pytest.approx((50, 40), abs=0.5)
    assert Rect(*rect(sim, plain)).center == pytest.approx((160, 90), abs=0.5)
    sim.world.get(placed, Position).x += 7
    assert Rect(*rect(sim, placed)).center[0] == pytest.approx(57, abs=0.5)


def test_a_column_stretches_its_widgets_and_wraps_itself_round_them():
    sizes = {"width": 50, "height": 10}, {"height": 20}
    found = laid_out(Panel(gap=2, padding=5), Layout(anchor="top_left", margin=3), *sizes)
    assert found == [(3, 3, 60, 42), (8, 8, 50, 10), (8, 20, 50, 20)]


def test_a_row_shares_what_is_left_among_those_that_grow():
    sizes = [{"width": 10, "grow": grow} for grow in (0, 1, 3)]
    whole = Layout(anchor="bottom_right", width=110, height=20)
    _, *found = laid_out(Panel("row", bare=True, gap=0), whole, *sizes)
    assert found == [(210, 160, 10, 20), (220, 160, 30, 20), (250, 160, 70, 20)]


def test_a_grid_fills_rows_in_order():
    sizes = [{"width": 10, "height": 10, "order": order} for order in (1, 0, 0)]
    found = laid_out(Panel("grid", columns=2, gap=1, bare=True), Layout(anchor="top_left"), *sizes)
    assert found == [(0, 0, 21, 21), (0, 11, 10, 10), (0, 0, 10, 10), (11, 0, 10, 10)]


def test_justify_align_and_anchors_place_widgets_in_a_larger_panel():
    panel = Panel(bare=True, justify="end", align="start")
    small = {"width": 10, "height": 10}
    whole = Layout(anchor="top_left", width=100, height=100)
    _, *found = laid_out(panel, whole, small, small | {"anchor": "top_right", "margin": (2, 4)})
    assert found == [(0, 90, 10, 10), (88, 4, 10, 10)]


def test_a_caption_wraps_to_its_panel_and_pushes_the_next_down():
    def build(world):
        panel = world.spawn(Panel(bare=True, gap=0), Layout(anchor="top_left", width=40))
        world.spawn(Caption("one two three four"), Layout(panel))
        return world.spawn(Progress(0.5), Layout(panel))

    sim, bar = start(build)
    assert rect(sim, bar)[:3] == (0, 33, 40)


def test_a_hidden_widget_takes_no_room_and_a_despawned_panel_takes_all_inside_it():
    def build(world):
        outer = world.spawn(Panel())
        inner = world.spawn(Panel(), Layout(outer))
        return outer, inner, world.spawn(Button("A"), Layout(inner))

    sim, (outer, inner, button) = start(build)
    tall = rect(sim, outer)[3]
    sim.world.get(inner, Layout).visible = False
    assert rect(sim, outer)[3] < tall and button not in tree_of(sim.world).nodes
    sim.world.despawn(outer)
    sim.step()
    assert not sim.world.count()


@pytest.mark.parametrize("seed", range(20))
def test_a_layout_that_was_changed_bit_by_bit_is_the_one_that_a_fresh_world_has(seed):
    chance, (sim, root) = random.Random(seed), start(lambda world: world.spawn(Panel()))
    world, panels = sim.world, [root]
    for _ in range(25):
        layout = Layout(chance.choice(panels), grow=chance.randrange(2))
        if chance.random() < 0.3:
            panels.append(world.spawn(Panel(chance.choice(["row", "column", "grid"])), layout))
        else:
            world.spawn(chance.choice([Button, Caption])("word " * chance.randrange(5)), layout)
        for _, button in world.query(Button)[:2]:
            button.label = "x" * chance.randrange(20)
        kept = {e: (n.rect, n.clip) for e, n in tree_of(world).nodes.items()}
    sim.restore(sim.snapshot())
    assert {e: (n.rect, n.clip) for e, n in tree_of(sim.world).nodes.items()} == kept
    assert all(min(area[2:]) >= 0 for area, _ in kept.values())


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Layout(anchor="topleft"), "top_left"),
        (lambda: Layout(Panel()), "entity"),
        (lambda: Layout(width=-1), "from 0"),
        (lambda: Panel("rows"), "row"),
        (lambda: Panel(columns=3), "grid"),
        (lambda: Button(Image.solid(2, 2)), "icon=image"),
        (lambda: Button("Go", "go.png"), "Image.load"),
        (lambda: Skin(Image.solid(4, 4), 2), "middle"),
        (lambda: Theme(skins={"buton": Skin(Image.solid(3, 3), 1)}), "button"),
    ],
)
def test_a_mistake_is_refused_with_its_cure(make, words):
    with pytest.raises((BadType, BadValue), match=words):
        make()


def test_only_a_panel_holds_widgets_and_none_holds_itself():
    with pytest.raises(BadValue, match="no Panel"):
        start(lambda world: world.spawn(Button(), Layout(world.spawn(Button()))))
    with pytest.raises(BadValue, match="inside itself"):
        start(lambda world: world.spawn(Panel(), Layout(1)))
    with pytest.raises(BadValue, match="of its own"):
        start(lambda world: world.spawn(Panel(), Button()))


def test_a_save_knows_each_widget_by_its_name():
    for kind in Button, Caption, Draggable, Gui, Layout, Panel, Progress, Skin:
        assert find_type(stable_name(kind)) is kind
