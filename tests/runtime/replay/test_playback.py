from dataclasses import dataclass
from itertools import islice
from random import Random

import pytest

from engine import BadFile, Game, Input, Migration, Position, Velocity, move
from engine.runtime.codec.files import write_atomically
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Diverged, Playback, Replay
from engine.runtime.replay.tape import Tape
from engine.runtime.saves.disk import Disk
from engine.testing import check_replay, random_inputs
from tests.time_travel import FIXTURES, museum, recorded

HOUR = 3600 * 60


@dataclass(slots=True)
class Fuel:
    left: int = 0


def rocket(turn_at=None, crash_at=None):
    def steer(world):
        if world.tick == turn_at:
            world.single(Velocity)[1].y = 1
        if world.tick == crash_at:
            raise ZeroDivisionError("no fuel")

    def flight(world):
        world.spawn(Position(), Velocity(1, 0), Fuel())
        world.add_systems(steer, move)

    return Game("Rocket", flight)


def test_a_tape_gives_back_its_inputs_through_packing():
    inputs = list(islice(random_inputs(museum().game, 3), 3000))
    inputs += [Input(mouse=(-(2**31), 2**31 - 1)), Input(wheel=1), Input(wheel=1.0)]
    tape = Tape()
    for given in inputs:
        tape.append(given)
    unpacked = Tape.unpacked(tape.packed())
    assert [repr(unpacked[i]) for i in range(len(unpacked))] == list(map(repr, inputs))


@pytest.mark.parametrize("ticks", [0, 1, 60, 500])
@pytest.mark.parametrize("seed", [1, -5, 2**80])
def test_a_replay_ends_in_the_state_that_was_recorded(tmp_path, ticks, seed):
    recorder = recorded(museum().game, ticks, seed)
    recorder.save(tmp_path / "run.replay")
    assert check_replay(museum().game, tmp_path / "run.replay").digest() == recorder.sim.digest()


def test_a_replay_starts_from_the_recorded_files_and_leaves_the_players_alone(
    tmp_path, data_folder
):
    game = museum().game

    def visit(*actions):
        recorder = Recorder(game, disk=Disk(game))
        for action in actions:
            recorder.sim.tap(action)
            for _ in range(40):
                recorder.step()
        recorder.sim.disk.flush()
        return recorder

    visit("right", "save")
    second = visit("load", "save")
    second.save(tmp_path / "run.replay")
    visit("left", "save")
    before = {file: file.read_bytes() for file in data_folder.glob("*/*.s*")}
    sim = check_replay(game, tmp_path / "run.replay")
    assert sim.digest() == second.sim.digest()
    assert sim.world.stored(museum().Visits).count == 2
    assert len(before) == 2
    assert {file: file.read_bytes() for file in data_folder.glob("*/*.s*")} == before


def test_a_divergence_names_its_ticks_and_what_differs(tmp_path):
    recorded(rocket(), 300).save(tmp_path / "run.replay")
    playback = Playback(rocket(turn_at=130), Replay.load(tmp_path / "run.replay"))
    with pytest.raises(Diverged, match=r"between ticks 120 and 180, in Position, Velocity\. If"):
        playback.play_to(300)


def test_a_replay_as_a_test_fails_on_a_change_after_the_last_whole_second(tmp_path):
    recorded(rocket(), 70).save(tmp_path / "run.replay")
    with pytest.raises(AssertionError, match="between ticks 60 and 70"):
        check_replay(rocket(turn_at=65), tmp_path / "run.replay")


def test_a_crashs_replay_raises_it_until_it_is_mended(tmp_path):
    recorder = Recorder(rocket(crash_at=9), digests=False)
    with pytest.raises(ZeroDivisionError):
        for _ in range(20):
            recorder.step()
    recorder.save(tmp_path / "crash.replay", "ZeroDivisionError: no fuel")
    with pytest.raises(ZeroDivisionError):
        check_replay(rocket(crash_at=9), tmp_path / "crash.replay")
    assert check_replay(rocket(), tmp_path / "crash.replay").ticks == 9


def test_a_game_that_cannot_be_snapshotted_still_replays(tmp_path):
    game = Game("Callback", lambda world: world.spawn(Fuel(lambda: 1)))
    recorded(game, 70).save(tmp_path / "run.replay")
    assert check_replay(game, tmp_path / "run.replay").ticks == 70


def test_a_replay_may_start_from_a_snapshot(tmp_path):
    recorder = recorded(museum().game, 100)
    recorder.start_from_here()
    for _ in range(70):
        recorder.step()
    recorder.save(tmp_path / "run.replay")
    assert len(Replay.load(tmp_path / "run.replay")) == 70
    assert check_replay(museum().game, tmp_path / "run.replay").digest() == recorder.sim.digest()


def test_a_replay_from_a_newer_version_of_the_game_is_refused(tmp_path):
    newer = Game("Rocket", rocket().scene, migrations=[Migration()])
    recorded(newer, 1).save(tmp_path / "run.replay")
    with pytest.raises(BadFile, match="a newer version of Rocket wrote it"):
        check_replay(rocket(), tmp_path / "run.replay")


@pytest.mark.slow
def test_an_hour_with_a_restless_mouse_and_ever_changing_state_is_under_a_megabyte(tmp_path):
    recorded(museum().game, 60).save(tmp_path / "run.replay")
    replay, random, tape = Replay.load(tmp_path / "run.replay"), Random(1), Tape()
    x = y = 0
    for given in islice(random_inputs(museum().game), HOUR):
        x, y = (x + random.randint(-30, 30)) % 1280, (y + random.randint(-30, 30)) % 720
        buttons = given.down, given.presses, given.releases, given.partial
        tape.append(Input(*buttons, (x, y), given.wheel, given.text, given.controls))
    contents, check = replay.contents, replay.contents.checks[-1]
    contents.inputs = tape.packed()
    contents.checks = [
        check._replace(
            position=position,
            digest=random.randbytes(8),
            parts={name: random.randbytes(2) for name in check.parts},
        )
        for position in (*range(0, 36_000, 60), *range(36_000, HOUR, 300))
    ]
    write_atomically(tmp_path / "hour.replay", replay.to_bytes())
    assert len(Replay.load(tmp_path / "hour.replay")) == HOUR
    assert (tmp_path / "hour.replay").stat().st_size < 1_000_000


@pytest.mark.parametrize("number", [1, 2])
def test_a_replay_of_each_format_plays(number):
    sim = check_replay(museum().game, FIXTURES / f"format_{number}.replay")
    assert sim.ticks == 600
    assert sim.world.stored(museum().Visits).count >= 1
