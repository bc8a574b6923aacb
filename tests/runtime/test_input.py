import math

import pytest

from engine import BadValue, Game, NotFound, Position, Settings
from engine.runtime.live.driver import Clock, Driver


def recorded(**options):
    seen = []
    game = Game("Keys", lambda w: w.add_systems(lambda w: seen.append(w.input)), **options)
    return Driver(game.simulate()), seen


def tap(driver, key):
    driver.control(key, 1)
    driver.control(key, 0)


@pytest.mark.parametrize("first_frame", [0.001, 2 / 60])
@pytest.mark.parametrize("taps", [1, 3])
def test_one_tick_sees_each_press_however_long_the_frame(first_frame, taps):
    driver, seen = recorded()
    for _ in range(taps):
        tap(driver, "space")
    driver.advance(first_frame)
    driver.advance(0.1)
    assert sum(given.pressed("action") for given in seen) == taps
    assert sum(given.released("action") for given in seen) == taps
    assert not seen[-1].held("action")


def test_presses_within_a_tick_keep_their_order():
    driver, seen = recorded()
    tap(driver, "up")
    tap(driver, "left")
    driver.tick()
    assert seen[0].presses == ("up", "left")


def test_an_action_is_held_until_its_last_key_comes_up():
    driver, seen = recorded()
    driver.control("left", 1)
    driver.control("a", 1)
    driver.control("left", 0)
    driver.advance(2 / 60)
    assert [(given.pressed("left"), given.held("left")) for given in seen] == [(1, 1), (0, 1)]


def test_a_stick_gives_strength_and_counts_as_held_from_half_way():
    driver, seen = recorded()
    for strength in (0.25, 0.75):
        driver.control("pad:stick_right", strength)
        driver.tick()
    assert [(given.axis("left", "right"), given.held("right")) for given in seen] == [
        (0.25, False),
        (0.75, True),
    ]


def test_diagonals_are_no_faster():
    driver, seen = recorded()
    driver.sim.hold("up")
    driver.sim.hold("right")
    driver.tick()
    assert seen[0].direction() == pytest.approx((math.sqrt(0.5), -math.sqrt(0.5)))


def test_text_mouse_and_wheel_reach_one_tick():
    driver, seen = recorded()
    driver.type("Zoë")
    driver.point(10.7, 20.2)
    driver.scroll(2)
    driver.sim.step(2)
    assert [(i.text, i.mouse, i.wheel) for i in seen] == [("Zoë", (10, 20), 2), ("", (10, 20), 0)]


def test_a_game_and_then_the_player_rebind_actions():
    driver, seen = recorded(actions={"jump": "j", "left": ["q"]})
    tap(driver, "a")
    tap(driver, "j")
    driver.sim.world.store(Settings(bindings={"jump": ("k",), "gone": ("l",)}))
    driver.sim.step(2)
    tap(driver, "j")
    driver.tick()
    tap(driver, "k")
    driver.tick()
    assert [given.presses for given in seen] == [("jump",), (), (), ("jump",)]


def test_unknown_actions_and_keys_are_named_with_the_cure():
    driver, _ = recorded(actions={"jump": "j"})
    with pytest.raises(NotFound, match=r"no action 'jmup'\. Did you mean 'jump'"):
        driver.sim.hold("jmup")
    with pytest.raises(NotFound, match="actions="):
        driver.sim.world.input.pressed("fire")
    with pytest.raises(BadValue, match="spcae"):
        recorded(actions={"jump": "spcae"})


def test_a_stall_is_made_up_for_15_ticks_at_most_and_the_wall_holds():
    def walk(world):
        _, position = world.single(Position)
        if not 10 <= position.x + 1 < 12:
            position.x += 1

    driver = Driver(Game("Wall", lambda w: (w.spawn(Position()), w.add_systems(walk))).simulate())
    driver.advance(5)
    assert driver.sim.ticks == 15
    assert driver.sim.world.single(Position)[1].x == 9


@pytest.mark.parametrize("rate", [24, 60, 75, 144])
def test_there_are_sixty_ticks_a_second_at_any_frame_rate(rate):
    clock = Clock()
    assert sum(clock.ticks_for(1 / rate) for _ in range(rate * 100)) == 6000


def test_f10_mutes_and_f11_goes_full_screen():
    driver, _ = recorded()
    tap(driver, "f10")
    tap(driver, "f11")
    driver.tick()
    assert driver.sim.world.stored(Settings) == Settings(muted=True, fullscreen=True)
