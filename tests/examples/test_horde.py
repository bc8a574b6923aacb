from engine import Lifetime, Text
from examples import horde
from examples.horde import Blade, Enemy, Hero, Hurt, game
from tests.examples.players import play, play_until, through_a_snapshot


def test_slaying_enemies_earns_an_upgrade_while_the_horde_stays_3000_strong():
    sim = game.simulate(1)
    field = sim.world
    _, hero = field.single(Hero)
    play_until(sim, lambda: field.count(Hurt), lambda _: ["right"], 200)
    assert all(0 < enemy.health < enemy.full_health for _, enemy, _ in field.query(Enemy, Hurt))
    assert all(int(text.text) >= hero.damage for _, text, _ in field.query(Text, Lifetime))
    assert field.query(Text, Lifetime)

    play_until(sim, lambda: sim.scene is horde.level_up, lambda _: ["right", "action"], 600)
    assert hero.kills >= 150 and field.count(Enemy) == 3000
    paused_at, blades = field.tick, field.count(Blade)
    play(sim, 10)
    assert field.tick == paused_at

    through_a_snapshot(sim)
    play(sim, 3, "action")
    assert sim.scene is horde.field
    assert sim.world.count(Blade) == blades + 2
