"""Rooms over real WebSockets, on loopback."""

import asyncio
import re
import socket
import threading
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from engine import HesperError
from engine.backend.sockets import addresses
from engine.backend.sockets.addresses import open_port
from engine.backend.sockets.network import SocketNetwork
from engine.backend.sockets.relay import GUESTS_A_ROOM, Relay
from engine.runtime.net import links
from engine.runtime.net.hosting import HostSession
from engine.runtime.net.joining import GuestSession
from tests.fake_network import race

PATIENCE = 60


@pytest.fixture
def relay():
    """The URL of a relay for two rooms."""
    listener, url = open_port("127.0.0.1:0")
    loop, stop = asyncio.new_event_loop(), asyncio.Event()

    async def serve():
        async with await Relay(2).serve(listener):
            await stop.wait()

    thread = threading.Thread(target=loop.run_until_complete, args=[serve()])
    thread.start()
    yield url
    loop.call_soon_threadsafe(stop.set)
    thread.join()
    loop.close()


@pytest.fixture
def table():
    """Makes sessions, and gives each a frame whenever a test waits."""

    class Table(list):
        def host(self, address, **options):
            self.append(HostSession(race(), SocketNetwork(), address, 1, bot=True, **options))
            self.wait(lambda: self[-1].link or self[-1].is_over)
            return self[-1]

        def join(self, link, **options):
            self.append(GuestSession(race(), SocketNetwork(), link, bot=True, **options))
            return self[-1]

        def wait(self, condition):
            deadline = time.monotonic() + PATIENCE
            while not condition():
                assert time.monotonic() < deadline
                for session in self:
                    # A busy machine mustn't look like a silent player.
                    session.update(1 / 60)
                    session.now = 0
                time.sleep(0.002)

        def finish(self, *sessions):
            self.wait(lambda: all(session.is_over for session in sessions))
            assert [session.failure for session in sessions] == [""] * len(sessions)
            assert len({session.timeline.sim.digest() for session in sessions}) == 1

    sessions = Table()
    yield sessions
    for session in sessions:
        session.close()


def client(url):
    return connect(url, proxy=None, max_size=None)


def ending_of(connection):
    with pytest.raises(ConnectionClosed) as ended:
        while True:
            connection.recv(PATIENCE)
    return ended.value.rcvd


def test_a_relay_keeps_its_rooms_apart_and_turns_away_one_too_many(relay, table):
    first, second, third = (table.host(relay, limit=n) for n in (60, 70, 80))
    assert first.link != second.link
    assert third.failure.endswith("It has no room left. Try again later.")
    guests = table.join(first.link, limit=60), table.join(second.link, limit=70)
    table.finish(first, guests[0])
    table.finish(second, guests[1])
    table.wait(lambda: table.host(relay).link)


def test_a_code_is_long_and_a_wrong_one_gets_nothing(table):
    host = table.host("127.0.0.1:0")
    room, _, code = host.link.rpartition("/")
    assert re.fullmatch(r"ws://127\.0\.0\.1:\d+", room) and re.fullmatch("[a-z2-7]{26}", code)
    for wrong in code[:-1], "a" * 26, links.NEW_ROOM:
        stranger = table.join(f"{room}/{wrong}")
        table.wait(lambda: stranger.is_over)  # noqa: B023
        assert stranger.failure.startswith("No match has that code.")
    assert host.taken == [True, False]


@pytest.mark.parametrize(
    ("sent", "code", "reason"),
    [
        ([bytes(links.LARGEST_GUEST_MESSAGE + 1)], links.FINAL, "A message was too large."),
        ([bytes(links.LARGEST_MESSAGE + 1)], 1009, ""),
        (["hello"], links.FINAL, "That is not a Hesper message."),
        ([b"x"] * 20_000, links.FINAL, "Messages came too fast."),
        ([bytes(20_000)] * 400, links.FINAL, "Messages came too fast."),
    ],
)
def test_a_guest_past_a_limit_is_cut_off_and_the_match_goes_on(sent, code, reason, table):
    host = table.host("127.0.0.1:0", limit=40)
    with client(host.link) as rude:
        try:
            for message in sent:
                rude.send(message)
        except ConnectionClosed:
            pass
        ending = ending_of(rude)
    assert ending.code == code and reason in ending.reason
    table.finish(host, table.join(host.link, limit=40))


def test_bytes_that_are_no_websocket_are_shrugged_off_in_silence(table, capfd):
    host = table.host("127.0.0.1:0", limit=40)
    for junk in b"\xff" * 5000, b"GET /../../etc HTTP/1.1\r\n\r\n", b"":
        with socket.create_connection(("127.0.0.1", urlsplit(host.link).port)) as raw:
            raw.sendall(junk)
    table.finish(host, table.join(host.link, limit=40))
    assert capfd.readouterr() == ("", "")


def test_a_room_takes_only_so_many_connections(table):
    host = table.host("127.0.0.1:0")
    with ExitStack() as stack:
        *_, last = (stack.enter_context(client(host.link)) for _ in range(GUESTS_A_ROOM + 1))
        assert ending_of(last).reason == "The match is full."


def test_the_port_closes_with_the_match(table):
    host = table.host("127.0.0.1:0")
    host.close()
    host._room.finish()
    table.wait(lambda: host._room.closed)
    late = table.join(host.link)
    table.wait(lambda: late.is_over)
    assert late.failure.startswith("Nothing is listening at 127.0.0.1:")


def test_a_bad_or_taken_address_is_one_line():
    with pytest.raises(HesperError, match="not ADDRESS:PORT"):
        open_port("8765")
    listener, url = open_port("127.0.0.1:0")
    with listener, pytest.raises(HesperError, match="address already in use"):
        open_port(url.removeprefix("ws://"))


def test_a_link_for_any_network_names_this_machine(monkeypatch):
    create = socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda _, family: create(("127.0.0.1", 0)))
    monkeypatch.setattr(addresses, "_own_address", lambda family: "192.168.1.5")
    listener, url = open_port("0.0.0.0:0")
    with listener:
        assert url == f"ws://192.168.1.5:{listener.getsockname()[1]}"
