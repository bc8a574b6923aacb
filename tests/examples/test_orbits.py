from engine import Camera, Position, Rotation, Vec
from engine.testing import step_until
from examples.orbits import Planet, Probe, game


def is_aimed(world):
    _, probe, position, rotation = world.single(Probe, Position, Rotation)
    number = world.get(probe.planet, Planet).number + 1
    goal = next(at for _, planet, at in world.query(Planet, Position) if planet.number == number)
    return (Vec(*goal) - Vec(*position)).normalised().dot(Vec.from_angle(rotation.degrees)) > 0.995


def let_go(sim):
    sim.tap("action")
    sim.step()
    step_until(sim, lambda: sim.world.single(Probe)[1].flown is None)
    sim.step()


def test_good_aim_hops_on_and_the_camera_turns_to_follow():
    sim = game.simulate(seed=1)
    for _ in range(8):
        step_until(sim, lambda: is_aimed(sim.world))
        let_go(sim)
    assert sim.status()["score"] == 8
    assert sim.world.count(Planet) == 7
    assert sim.world.single(Camera)[1].degrees != 0


def test_a_miss_comes_back_to_the_same_planet():
    sim = game.simulate(seed=1)
    home = sim.world.single(Probe)[1].planet
    step_until(sim, lambda: sim.world.single(Probe, Rotation)[2].direction[0] < -0.9)
    let_go(sim)
    assert (sim.world.single(Probe)[1].planet, sim.status()["score"]) == (home, 0)
