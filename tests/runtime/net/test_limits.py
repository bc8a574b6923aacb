"""What another machine sends can't hurt this one."""

import pickle
from contextlib import suppress
from random import Random

import msgspec
import pytest
from PIL import Image as Pillow

from engine import HesperError, Image, Input, Position, Sprite
from engine.runtime.net import links, messages
from engine.runtime.net.messages import Hello, Moves, Ready, Row, StatePart, Update, encode
from engine.runtime.net.version import version_of
from tests.fake_network import LINK, Room, race

pack = msgspec.msgpack.encode

FROM_GUEST = {
    "nothing": b"",
    "noise": Random(1).randbytes(300),
    "a pickle": pickle.dumps(Input()),
    "deep nesting": b"\x91" * 15000,
    "a huge claimed length": b"\xdd\x7f\xff\xff\xff",
    "the host's message": encode(Update(1, 0, 0, [(0, [Row(("left",))])])),
    "a state": encode(StatePart(b"x", True)),
    "a second hello": encode(Hello("race", "", "")),
    "ready when playing": encode(Ready()),
    "an unknown action": encode(Moves(1, [Row(("fly",))])),
    "an action twice": encode(Moves(1, [Row(presses=("left", "left"))])),
    "an unknown key": encode(Moves(1, [Row(controls=("../x",))])),
    "a wheel of NaN": encode(Moves(1, [Row(wheel=float("nan"))])),
    "a far mouse": encode(Moves(1, [Row(mouse=(2**40, 0))])),
    "too strong a stick": encode(Moves(1, [Row(partial=(("left", 99),))])),
    "long text": encode(Moves(1, [Row(text="x" * 65)])),
    "its own presence": encode(Moves(1, [Row(presence="joining")])),
    "too many rows": encode(Moves(1, [Row()] * 9)),
    "another seat's input": pack(
        ["moves", 1, [[[], [], [], [0, 0], [], [], [], 0, "", "here", [[]]]]]
    ),
}


def playing(players=3):
    room = Room(lag=1, jitter=0)
    sessions = room.fill(race(players), limit=90)
    room.run(20)
    return room, *sessions


@pytest.mark.parametrize("what", FROM_GUEST)
def test_a_guest_that_sends_garbage_is_dropped_and_the_rest_play_on(what):
    room, host, guest, _ = playing()
    room.guests[1].send(FROM_GUEST[what])
    room.run(25)
    assert guest.failure.startswith("The host was sent ")
    assert not host.timeline.sim.world.inputs[1].connected
    room.sessions.remove(guest)
    room.finish()


def test_a_guest_can_not_run_far_ahead():
    room, host, _ = playing(2)
    for _ in range(50):
        room.guests[1].send(encode(Moves(1, [Row()] * 8)))
    room.run(5)
    assert room.told == ["Player 2 sent input out of turn, and was dropped."]
    assert host.timeline.logs[1].end < 100


def test_a_guest_that_talks_but_never_moves_is_dropped():
    room, _, guest = playing(2)
    room.sessions.remove(guest)
    while not room.told and room.frame < 400:
        room.guests[1].send(encode(Moves(20, [])))
        room.run(1)
    assert room.told == ["Player 2 stopped answering."]


def test_a_stranger_must_say_hello_first_and_can_not_take_a_seat_by_a_token():
    room, *_ = playing(2)
    game = race()
    for first in Moves(1, [Row()]), Hello("race", *version_of(game), "é" * 32):
        link = room.connect(LINK)
        link.send(encode(first))
        room.run(4)
        assert isinstance(messages.from_host(link.receive()[0]), messages.Bye)
    room.finish()


def test_damaged_messages_never_raise_anything_else():
    chance, actions = Random(3), race().actions
    good = encode(Moves(7, [Row(("left",), ("up",), (), (3, 4), (("down", 9),), ("a",), text="é")]))
    for _ in range(3000):
        data = bytearray(good)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(messages.BrokenRule):
            for row in getattr(messages.from_guest(bytes(data)), "rows", ()):
                assert set(row.to_input(actions).down) <= set(actions)


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        ([b"\xc1"], "makes no sense"),
        ([encode(StatePart(pickle.dumps(print), True))], "it is not a replay"),
        ([encode(StatePart(bytes(60000), False))] * 70, "too large"),
        ([encode(Update(30, 0, 30, [(1, [Row()])]))], "input out of turn"),
        ([encode(Update(30, 0, 30, [(3, [Row()])]))], "input out of turn"),
        ([encode(messages.Bye("\x1b[2J" + "x" * 999))], " [2Jxxx"),
    ],
)
def test_a_guest_leaves_a_host_that_sends_garbage_with_one_line(sent, said):
    room, _, guest = playing(2)
    for data in sent:
        room.guests[1].put(data)
    room.run(10)
    assert said in guest.failure
    assert guest.failure.isprintable() and len(guest.failure) <= 300


def test_a_hosts_state_can_not_make_a_guest_read_its_other_files(tmp_path, monkeypatch):
    from engine.assets import paths

    Pillow.new("RGB", (2, 2)).save(tmp_path / "private.png")
    room, game = Room(lag=1, jitter=0), race()
    host = room.host(game)
    room.run(3)
    host.start()
    host.timeline.sim.world.spawn(Position(), Sprite(Image.load(tmp_path / "private.png")))
    host.timeline._snapshots = {0: host.timeline.sim.snapshot()}
    monkeypatch.setattr(paths, "_found", {})
    guest = room.join(game)
    room.run(20)
    assert "private.png" in guest.failure
    assert paths.loaded_files() == []


def test_a_long_paste_arrives_whole_over_several_ticks():
    room = Room(lag=1, jitter=0)
    host, guest = room.fill(race(), bot=False, limit=40)
    room.run(10)
    guest.controls.type("字" * 200)
    room.finish()
    tape = host.timeline.recorder.tape.others[0]
    assert "".join(tape[tick].text for tick in range(40)) == "字" * 200


@pytest.mark.parametrize("around", ["{}", " '{}'\n", "The others join with --join {}", "(see {})."])
def test_a_link_is_found_in_what_was_pasted(around):
    link = "wss://relay.example/hesper/" + "k" * 26
    assert links.checked_link(around.format(link)) == link


def test_what_is_no_link_is_refused():
    with pytest.raises(HesperError, match="not a link"):
        links.checked_link("http://example.org/x")
