from dataclasses import dataclass

import pytest

from engine import Game, HesperError, Position, draw_rect
from engine.render.painter import Painter


@dataclass
class Bar:
    length: int = 0


def grow(world):
    world.resource(Bar).length += 1


def growing(world):
    world.add_resource(Bar())
    world.add_systems(grow)
    world.on_draw(bar)


def start(drawing):
    return Game("Drawn", lambda world: world.on_draw(drawing)).simulate()


def bar(world):
    draw_rect(world, (0, 0, world.resource(Bar).length, 1), "white")


def test_it_runs_once_a_frame_and_never_in_a_tick(capsys):
    sim = start(lambda world: print(world.tick))
    sim.step(5)
    for alpha in 0.2, 0.7:
        sim.frame(Painter(), alpha)
    sim.step(5)
    assert capsys.readouterr().out.split() == ["5", "5"]


@pytest.mark.gl
def test_it_draws_the_present_state_after_a_restore_or_a_load():
    sim, other = (Game("Drawn", growing, (16, 4)).simulate() for _ in "12")
    sim.step(2)
    sim.world.save()
    sim.step()
    snapshot, digest = sim.snapshot(), sim.digest()
    assert sim.screenshot().getbbox() == (0, 0, 3, 1) and sim.digest() == digest
    for each in sim, other:
        each.step(5)
        each.screenshot()
        each.restore(snapshot)
        assert each.screenshot().getbbox() == (0, 0, 3, 1)
    sim.step(5)
    sim.world.load()
    sim.step()
    assert sim.screenshot().getbbox() == (0, 0, 3, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.spawn(Position()),
        lambda world: world.emit(Bar()),
        lambda world: world.quit(),
        lambda world: world.random.random(),
    ],
)
def test_changing_the_world_while_drawing_is_an_error(change):
    with pytest.raises(HesperError, match=r"only for drawing|can't use world\.random"):
        start(change).frame(Painter())


def test_it_is_part_of_the_scenes_wiring():
    with pytest.raises(HesperError, match="Call it in the scene"):
        start(bar).world.on_draw(bar)
