"""Children that take scale, flip, alpha and visibility from their parents."""

import numpy as np
import pytest

from engine import (
    Ambient,
    BadValue,
    Game,
    Image,
    Light,
    Mask,
    Occluder,
    Parent,
    Position,
    Rotation,
    Sprite,
    Text,
    attach,
    entities_at,
    standard_systems,
)  # fmt: skip

ARROW = Image.from_pattern(["##..", "####"], {"#": "white"})
CLEAR = Image.solid(2, 2, "transparent")


def scene(world):
    world.add_systems(standard_systems)


def start(*entities):
    sim = Game("Family", scene, (64, 48)).simulate()
    for components in entities:
        sim.world.spawn(*components)
    sim.step()
    return sim


def picture(sim):
    return np.asarray(sim.screenshot())


def family(*child, inherit=True, **look):
    return start(
        (Position(32, 24), Sprite(CLEAR, **look)), (Parent(1, (6, 2), inherit=inherit), *child)
    )


@pytest.mark.gl
@pytest.mark.parametrize(
    ("look", "place", "alone"),
    [
        ({"scale": 2}, (44, 28), {"scale": 4}),
        ({"scale": (1, 3)}, (38, 30), {"scale": (2, 6)}),
        ({"flip_x": True}, (26, 26), {"flip_x": True}),
        ({"flip_y": True}, (38, 22), {"flip_y": False}),
        ({"alpha": 0.5}, (38, 26), {"alpha": 0.4}),
        ({"visible": False}, (38, 26), {"visible": False}),
    ],
)
def test_a_change_to_the_parent_multiplies_the_childs_own_look(look, place, alone):
    own = {"scale": 2, "flip_y": True, "alpha": 0.8}
    sim = family(Sprite(ARROW, **own))
    before, snapshot = picture(sim), sim.snapshot()
    for name, value in look.items():
        setattr(sim.world.get(1, Sprite), name, value)
    sim.step()
    wanted = picture(start((Position(*place), Sprite(ARROW, **own | alone))))
    assert (picture(sim) == wanted).all()
    assert sim.world.get(2, Sprite) == Sprite(ARROW, **own)
    sim.world.save()
    sim.step()
    sim.world.load()
    sim.step()
    assert (picture(sim) == wanted).all()
    sim.restore(snapshot)
    assert (picture(sim) == before).all()


@pytest.mark.gl
def test_text_is_scaled_and_faded_but_never_mirrored():
    sim = family(Text("F"), scale=2, alpha=0.5, flip_x=True)
    assert (picture(sim) == picture(start((Position(20, 28), Text("F", scale=2, alpha=0.5))))).all()
    assert not picture(family(Text("F"), scale=0)).any()


@pytest.mark.gl
def test_a_look_passes_down_a_chain_until_the_link_is_cut():
    sim = family(visible=False)
    sim.world.spawn(Parent(2, inherit=("visible",)), Sprite(ARROW))
    sim.step()
    assert not picture(sim).any()
    sim.world.remove(2, Parent)
    sim.step()
    assert picture(sim).any()


def test_only_what_is_asked_for_is_inherited():
    for inherit, x in (False, 38), (("flip",), 26), ("scale", 44), (True, 20):
        assert family(inherit=inherit, scale=2, flip_x=True).world.get(2, Position).x == x
    with pytest.raises(BadValue, match="can't inherit 'colour'"):
        Parent(1, inherit=("colour",))


def test_a_childs_mask_is_posed_as_its_picture_is():
    sim = family(Sprite(ARROW), Mask.from_image(ARROW))
    assert [bool(entities_at(sim.world, (x, 25.5), Mask)) for x in (36.5, 39.5)] == [True, False]
    sim.world.get(1, Sprite).flip_x = True
    sim.step()
    assert [bool(entities_at(sim.world, (x, 25.5), Mask)) for x in (24.5, 27.5)] == [False, True]


def test_attaching_leaves_the_child_where_it_is():
    parent = Position(32, 24), Rotation(30), Sprite(CLEAR, scale=2, flip_x=True)
    sim = start(parent, (Position(40, 20), Rotation(10)))
    attach(sim.world, 2, 1, rotate=True, inherit=True)
    sim.step()
    assert tuple(sim.world.get(2, Position)) == pytest.approx((40, 20))
    assert sim.world.get(2, Rotation).degrees == pytest.approx(10)


@pytest.mark.gl
def test_a_child_casts_the_shadow_of_its_picture():
    def lit(sim):
        sim.world.add_resource(Ambient("black"))
        sim.world.spawn(Position(32, 24), Sprite(Image.solid(64, 48), -1))
        sim.world.spawn(Position(20, 24), Light(80))
        return picture(sim)

    alone = lit(start((Position(44, 28), Sprite(ARROW, scale=2), Occluder())))
    assert np.abs(lit(family(Sprite(ARROW), Occluder(), scale=2)).astype(int) - alone).max() < 3
