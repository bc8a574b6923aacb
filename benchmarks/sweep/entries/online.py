"""Matches and the relay, over a network that is only pretended."""

import asyncio

from engine import SeenBy, open_lobby
from engine.backend.sockets.relay import Relay
from engine.runtime.net import links
from tests.fake_network import Room, restless

from ..scenes import each, frames_of, game_of
from ..timing import flat, linear


def _match(entities):
    room = Room()
    room.fill(game_of(entities, players=2, bot=restless))
    room.run_until(lambda: all(session.timeline for session in room.sessions))
    return room


@linear(10, once=True)
def starting_and_rolling_back_many_entities(n):
    return lambda: _match(n).run(20)


@flat(10)
def late_in_a_match(n):
    (room := _match(3)).run(n)
    return lambda: room.run(60)


@linear(30)
def what_one_player_sees(n):
    sim = game_of(n, players=2).simulate()
    each(n, lambda e: sim.world.add(e, SeenBy(e % 2)))()
    sim.world.run(open_lobby)
    return frames_of(sim)


@linear(10)
def rooms_of_a_relay(n):
    async def from_host():
        for _ in range(5):
            await asyncio.sleep(0)
            yield links.framed(links.Notice.DATA, 1, b"input")

    async def keep_rooms():
        relay = Relay(n)
        await asyncio.gather(*[relay.keep_room(from_host(), len) for _ in range(n)])

    return lambda: asyncio.run(keep_rooms())
