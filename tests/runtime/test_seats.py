from dataclasses import dataclass, field
from itertools import islice

import pytest

from engine import Game, HesperError, Input, PlayerJoined, PlayerLeft, Settings, World
from engine.runtime.live.pads import Pads
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Playback, Replay
from engine.testing import check_determinism, play_script, random_inputs


@dataclass
class Tally:
    steps: list[float] = field(default_factory=lambda: [0.0] * 4)
    presses: list[int] = field(default_factory=lambda: [0] * 4)


def count(world):
    tally = world.resource(Tally)
    for player, keys in enumerate(world.inputs):
        tally.steps[player] += keys.axis("left", "right")
        tally.presses[player] += keys.pressed("action")


def race(world):
    world.add_resource(Tally())
    world.add_systems(count)


def menu(world):
    world.add_systems(lambda world: world.input.pressed("action") and world.switch(race))


def game(players=3, scene=race, **options):
    return Game("Seats", scene, players=players, **options)


def started(*arguments, **options):
    sim = game(*arguments, **options).simulate()
    sim.step()
    return sim


def held(sim):
    sim.step()
    return [keys.down for keys in sim.world.inputs]


def test_each_seat_has_its_own_input():
    sim = started()
    sim.hold("right", player=2)
    sim.hold("left", 0.5, player=1)
    sim.tap("action")
    sim.type("hi", player=1)
    sim.point(3, 4, player=2)
    sim.step()
    first, second, third = sim.world.inputs
    assert first is sim.world.input
    assert (first.text, second.text, third.mouse) == ("", "hi", (3, 4))
    sim.step(9)
    assert sim.world.resource(Tally) == Tally([0, -5, 10, 0], [1, 0, 0, 0])


def test_mistakes_are_named():
    with pytest.raises(HesperError, match="players=3, so there is no player 3"):
        started().hold("left", player=3)
    with pytest.raises(HesperError, match="1 to 4 players"):
        game(5)
    with pytest.raises(HesperError, match="no action 'jump'"):
        started().world.inputs[2].held("jump")


def test_a_system_is_tested_alone_by_assigning_inputs():
    world = World()
    race(world)
    world.inputs = [Input(), Input(down=("right",))]
    world.step(2)
    assert world.resource(Tally).steps[:2] == [0, 2]


def test_idle_seats_leave_the_digest_as_it_was():
    one, four = started(1), started(4)
    for sim in one, four:
        play_script(sim, "right:5 action")
    assert one.digest() == four.digest()
    play_script(one, "-:1")
    play_script(four, "3.up")
    assert one.digest() != four.digest()


def test_the_keyboard_is_halved_and_each_pad_is_a_seat():
    sim = started()
    pads = Pads(sim.controls)
    for device in "abcd":
        pads.plug(device)
    for key in "a", "up", "enter":
        sim.controls.control(key, 1)
    pads.button("c", "a", 1)
    pads.button("d", "start", 1)
    assert held(sim) == [("left",), ("action", "up"), ("action",)]
    pads.unplug("c")
    sim.controls.control("enter", 0)
    assert held(sim) == [("left",), ("up",), ()]


def test_the_first_player_keeps_an_actions_only_key_and_rebinding_counts():
    stored = [Settings(bindings={"up": ("w", "i")})]
    sim = game(2, actions={"map": ["m"]}).simulate(stored=stored)
    sim.step()
    for key in "m", "i":
        sim.controls.control(key, 1)
    assert held(sim) == [("map",), ("up",)]


def test_a_scene_that_reads_one_input_has_every_device():
    sim = started(2, menu)
    sim.controls.control("enter", 1)
    sim.step(3)
    assert sim.scene is race
    assert held(sim) == [(), ("action",)]
    assert sim.world.resource(Tally).presses == [0] * 4


def test_a_snapshot_keeps_what_every_seat_holds():
    sim = started()
    sim.hold("right", player=1)
    snapshot = sim.snapshot()
    sim.release("right", player=1)
    sim.step(2)
    for restored in sim, started():
        for _ in range(2):
            restored.restore(snapshot)
            assert held(restored) == [(), ("right",), ()]
            restored.release("right", player=1)


@pytest.mark.parametrize(
    ("bot", "steps"),
    [
        (lambda world: ["right"], [4, 0, 0, 0]),
        (lambda world, player: ["left" if player else "right"], [4, -4, -4, 0]),
    ],
)
def test_a_bot_that_takes_a_player_plays_every_seat(bot, steps):
    sim = game(bot=bot).simulate()
    sim.autoplay(4)
    assert sim.world.resource(Tally).steps == steps


def test_random_input_covers_every_seat_and_replays(tmp_path):
    played = game(4)
    recorder = Recorder(played)
    for given in [Input()] * 5 + list(islice(random_inputs(played, 1), 400)):
        recorder.step(given)
    assert len(set(recorder.sim.world.resource(Tally).steps) - {0}) == 4
    recorder.save(tmp_path / "run")
    playback = Playback(played, Replay.load(tmp_path / "run"))
    playback.play_to(405)
    assert playback.sim.digest() == recorder.sim.digest()
    check_determinism(played, ticks=60)


@pytest.mark.parametrize("scale", [0.25, 1.5, 3])
def test_every_seats_press_is_seen_once_at_any_speed(scale):
    sim = started()
    sim.world.time_scale = scale
    play_script(sim, "1.action 1.action+2.action action -:20")
    assert sim.world.resource(Tally).presses == [1, 2, 1, 0]


def test_leaving_and_joining_are_events():
    sim = started()
    seen = []
    for presence in "leaving", "away", "joining", "here":
        sim.advance(Input(others=(Input(), Input(presence=presence))))
        seen.append(sim.world.inputs[2].connected)
    assert seen == [False, False, True, True]
    assert sim.events(PlayerLeft) + sim.events(PlayerJoined) == [PlayerLeft(2), PlayerJoined(2)]
