from engine import Effect, Material, Position
from examples import lights
from tests.examples.players import play, play_until


def with_a_ghost_at(x, y):
    sim = lights.game.simulate()
    play(sim, 2)
    ghost, _, place = sim.world.single(lights.Ghost, Position)
    place.teleport(x, y)
    sim.world.get(ghost, Material).amount = 0
    return sim, ghost, sim.world.single(lights.Watchman)[1]


def test_the_beam_burns_a_ghost_away_unless_a_pillar_is_between():
    sim, ghost, watchman = with_a_ghost_at(284, 88)
    play(sim, 60)
    assert (sim.world.alive(ghost), watchman.banished) == (False, 1)
    sim, ghost, _ = with_a_ghost_at(294, 42)
    play(sim, 60)
    assert sim.world.get(ghost, Material).amount == 0


def test_a_ghosts_touch_ends_the_run_with_a_flash_that_fades():
    sim, ghost, watchman = with_a_ghost_at(170, 140)
    watchman.banished = 3
    play_until(sim, lambda: not sim.world.alive(ghost), limit=120)
    assert (watchman.banished, sim.world.count(Effect)) == (0, 1)
    play(sim, 30)
    assert not sim.world.count(Effect)
