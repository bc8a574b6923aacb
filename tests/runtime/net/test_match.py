"""Whole matches, over a pretend network."""

import pytest

from engine import Box, PlayerJoined, PlayerLeft, Position, RigidBody, Solid, standard_systems
from engine.runtime.net import version
from engine.runtime.net.timeline import INPUT_DELAY, MOST_GUESSED
from engine.runtime.replay.playback import Playback, Replay
from engine.runtime.saves.folder import data_folder
from tests.fake_network import Coins, Room, Runner, race, track


def replayed(game, path):
    replay = Replay.load(path)
    playback = Playback(game, replay)
    playback.play_to(len(replay))
    return playback.sim


def started(room, game, **options):
    sessions = room.fill(game, **options)
    room.run_until(lambda: all(s.timeline and s.timeline.tick > 30 for s in sessions))
    return sessions


def noted(world):
    """The track, with the comings and goings in its state."""
    track(world)
    world.on(PlayerLeft, lambda world, event: note(world, -event.player))
    world.on(PlayerJoined, lambda world, event: note(world, event.player))


def note(world, number):
    world.resource(Coins).taken.append(number)


def comings_and_goings(session):
    return session.timeline.sim.world.resource(Coins).taken[4:]


@pytest.mark.parametrize(("players", "lag"), [(2, 0), (2, 4), (4, 5), (3, 30)])
def test_all_end_in_the_state_that_their_inputs_give_offline(players, lag, tmp_path):
    room, game = Room(lag, jitter=lag and 3), race(players)
    sessions = room.fill(game, limit=200)
    digest = room.finish()
    assert not room.told
    for session in sessions:
        assert session.timeline.rollbacks > 10 or not lag
        session.timeline.recorder.save(tmp_path / "match")
        assert replayed(game, tmp_path / "match").digest() == digest
    assert all(sessions[0].timeline.sim.world.resource(Coins).taken[:players])


def test_own_input_shows_after_the_delay_and_others_are_guessed_to_hold_on():
    room = Room(lag=6, jitter=0)
    host, guest = started(room, race(), bot=False)

    def x(session):
        return session.timeline.sim.world.query(Runner, Position)[1][2].x - 100

    guest.controls.control("right", 1)
    pressed_at = guest.timeline.tick
    room.run(INPUT_DELAY + 2)
    assert (x(guest), x(host)) == (guest.timeline.tick - pressed_at - INPUT_DELAY, 0)
    assert x(guest) > 0
    room.run(20)
    assert x(host) - x(guest) == host.timeline.tick - guest.timeline.tick


@pytest.mark.parametrize("pace", [0.95, 1, 1.05])
def test_a_guests_clock_is_kept_in_step(pace):
    room = Room(lag=5)
    host, guest = room.fill(race(), bot=False)
    update = guest.update
    guest.update = lambda seconds: update(seconds * pace)
    room.run(600)
    assert abs(guest.timeline.tick - host.timeline.tick) <= 4
    assert host.timeline.tick >= 580


def test_a_stall_holds_the_game_says_so_and_loses_nothing():
    room = Room()
    host, _ = started(room, race(), limit=200)
    late = room._host
    late.stalled = True
    room.run(90)
    assert host.timeline.tick == host.timeline.logs[1].end + MOST_GUESSED
    assert host.hold_up == "Waiting for player 2..."
    late.stalled = False
    room.finish()
    assert not room.told


def test_a_desync_is_named_mended_and_leaves_replays():
    room, game = Room(), race(3)
    host, guest, other = started(room, game, limit=300)
    folder = data_folder(game) / "desyncs"
    with guest.timeline.at_confirmed():
        guest.timeline.sim.world.resource(Coins).taken[3] = 99
        guest.timeline._snapshots = {guest.timeline.tick: guest.timeline.sim.snapshot()}
    room.finish()
    assert (host.desyncs, guest.desyncs, other.desyncs) == (1, 1, 0)
    for line in room.told:
        assert "Player 2 went out of step between ticks 0 and 60, in resource Coins, and" in line
    assert replayed(game, next(folder.glob("*player-1.replay"))).ticks >= 60
    with pytest.raises(Exception, match="diverges between ticks 0 and 60, in resource Coins"):
        replayed(game, next(folder.glob("*player-2.replay")))


def test_a_killed_player_is_an_event_and_a_new_process_takes_the_seat(tmp_path):
    room, game = Room(), race(3, noted)
    host, victim, _ = started(room, game, limit=400)
    room.sessions.remove(victim)
    room.cut(1)
    room.run(60)
    assert not host.timeline.sim.world.inputs[1].connected
    assert not host.timeline.sim.world.inputs[1].down
    before = host.timeline.sim.world.resource(Coins).taken[1]
    late = room.join(game, limit=400)
    digest = room.finish()
    assert (late.seat, comings_and_goings(late)) == (1, [-1, 1])
    assert late.timeline.sim.world.resource(Coins).taken[1] > before
    assert room.told == ["Player 2 has left.", "Player 2 has joined."]
    for session in host, late:
        session.timeline.recorder.save(tmp_path / "match")
        assert replayed(game, tmp_path / "match").digest() == digest


def test_a_broken_connection_is_made_again_for_the_same_seat():
    room = Room()
    _, first, second = started(room, race(3, noted), limit=400)
    room.cut(2)
    room.cut(1)
    room.finish()
    assert (first.seat, second.seat) == (1, 2)
    assert sorted(comings_and_goings(first)) == [-2, -1, 1, 2]


def heap(world):
    def kick(world):
        for keys, (_, body) in zip(world.inputs, world.query(RigidBody), strict=False):
            if keys.pressed("action"):
                body.push(20 * keys.axis("left", "right"), -50)

    world.spawn(Position(160, 170), Box(320, 10), Solid())
    for number in range(6):
        world.spawn(Position(150 + number % 2 * 9, 150 - number * 6), Box(10, 10), RigidBody())
    world.add_systems(kick, standard_systems)


def rewinding(world):
    track(world)
    world.keep_history()
    world.on(PlayerJoined, lambda world, event: world.after(0.1, Coins()))
    world.on(Coins, lambda world, event: world.rewind(5))


@pytest.mark.parametrize("scene", [heap, rewinding])
def test_one_who_rejoins_keeps_in_step_without_what_only_snapshots_hold(scene, tmp_path):
    room, game = Room(), race(2, scene)
    sessions = started(room, game, limit=260)
    room.run(40)
    room.cut(1)
    digest = room.finish()
    assert room.told == ["Player 2 has left.", "Player 2 has joined."]
    for session in sessions:
        session.timeline.recorder.save(tmp_path / "match")
        assert replayed(game, tmp_path / "match").digest() == digest


def test_a_silent_player_is_dropped_and_comes_back():
    room = Room()
    host, guest = started(room, race(2, noted), limit=300)
    room.sessions.remove(guest)
    room.run_until(lambda: room.told, 400)
    assert room.told == ["Player 2 stopped answering."]
    room.sessions.append(guest)
    room.finish()
    assert comings_and_goings(host) == [-1, 1]


def test_a_match_can_start_with_empty_seats():
    room, game = Room(), race(3, noted)
    host = room.host(game, limit=200)
    room.join(game, limit=200)
    room.run(30)
    assert host.timeline is None
    host.start()
    room.run(30)
    room.join(game, limit=200)
    room.finish()
    assert comings_and_goings(host) == [-2, 2]


def test_guests_hear_that_the_host_has_left():
    room = Room()
    host, guest = started(room, race())
    host.close()
    room.run(60)
    assert guest.failure == "The host has left."
    assert guest.timeline.confirmed == guest.timeline.tick


def quitting(world):
    def quit_unless_held(world):
        if world.tick % 100 == 0 and not world.inputs[1].held("up"):
            world.quit()

    world.add_systems(quit_unless_held)


def test_a_guessed_quit_is_taken_back_and_a_true_one_ends_the_match():
    room = Room(lag=10, jitter=0)
    host, guest = started(room, race(2, quitting), bot=False)
    room.run_until(lambda: guest.timeline.tick >= 95)
    guest.controls.control("up", 1)
    room.run_until(lambda: host.timeline.sim.ended)
    room.run(40)
    guest.controls.control("up", 0)
    room.finish()
    assert host.timeline.sim.ticks == 200


def test_a_wrong_code_and_a_full_match_are_refused():
    room = Room()
    started(room, race())
    stranger, third = room.join(race(), "ws://room/" + "b" * 26), room.join(race())
    room.run(30)
    assert (stranger.failure, third.failure) == ("No match has that code.", "The match is full.")
    assert stranger.timeline is third.timeline is None


@pytest.mark.parametrize(("part", "name"), [("game", "Race"), ("engine", "Hesper")])
def test_another_version_is_told_so_before_it_starts(part, name, monkeypatch):
    room, game = Room(), race()
    host = room.host(game)
    monkeypatch.setattr(version, "_stamped", [version.version_of(game)._replace(**{part: "x"})])
    guest = room.join(game)
    room.run(30)
    assert guest.failure == f"The host has another version of {name}. Both need the same one."
    assert host.timeline is None and not host.is_over


SIZE = [0]


def patched(world):
    world.spawn(Position(SIZE[0], 0))


def test_a_game_whose_data_differs_is_told_so_too():
    room = Room()
    host, guest = room.fill(race(2, patched))
    room.run_until(lambda: host.timeline)
    SIZE[0] += 1
    room.run(30)
    assert "another version of Race: its files differ" in guest.failure
