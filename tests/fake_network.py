"""A match in one process: a room whose messages take a set time, and frames on a pretend clock."""

from collections import deque
from dataclasses import dataclass, field
from itertools import count
from random import Random

from engine import Game, Position, Sound
from engine.runtime.net import links
from engine.runtime.net.desyncs import save_desync
from engine.runtime.net.hosting import HostSession
from engine.runtime.net.joining import GuestSession
from engine.runtime.net.links import Closed, Notice

CODE = "a" * 26
LINK = f"ws://room/{CODE}"
PING = Sound.synth("sine", 440, 0.05)


@dataclass
class Coins:
    taken: list[int] = field(default_factory=lambda: [0] * 4)


@dataclass
class Best:
    coins: int = 0


@dataclass
class Runner:
    player: int


def run(world):
    coins = world.resource(Coins)
    for _, runner, position in world.query(Runner, Position):
        keys = world.inputs[runner.player]
        position.x += keys.axis("left", "right")
        if keys.pressed("action"):
            position.y += world.random.random()
            coins.taken[runner.player] += 1
            world.play(PING)


def track(world):
    world.add_resource(Coins())
    for player in range(len(world.inputs)):
        world.spawn(Runner(player), Position(100, 20 * player))
    world.add_systems(run)


def restless(world, player):
    chance = Random(world.tick // 7 * 4 + player)
    return [action for action in ("left", "right", "action") if chance.random() < 0.4]


def race(players=2, scene=track, **options):
    return Game("Race", scene, players=players, bot=restless, **options)


class End:
    """A `Link`. What is put in it can be received `lag` frames later, in order."""

    def __init__(self, room, send, close):
        self.room, self.send, self.close = room, send, close
        self.stalled = False
        self._waiting, self._ending = deque(), None

    def put(self, data):
        lag = self.room.lag + self.room.chance.randint(0, self.room.jitter)
        self._waiting.append((self.room.frame + lag, data))

    def end(self, closed):
        self._ending = self._ending or closed

    @property
    def closed(self):
        return None if self._waiting or self.stalled else self._ending

    def receive(self):
        arrived = []
        while self._waiting and self._waiting[0][0] <= self.room.frame and not self.stalled:
            arrived.append(self._waiting.popleft()[1])
        return arrived


class Room:
    """A `Network` with one room, and the sessions in it."""

    can_listen = True

    def __init__(self, lag=4, jitter=2):
        self.lag, self.jitter, self.frame, self.chance = lag, jitter, 0, Random(1)
        self.sessions, self.told, self.guests = [], [], {}
        self._numbers, self._host = count(1), None

    def listen(self, address):
        self._host = End(self, self._from_host, self._close_room)
        self._host.put(links.framed(Notice.OPENED, 0, CODE.encode()))
        return self._host, "ws://room"

    def connect(self, url):
        number = next(self._numbers)

        def send(data):
            if number in self.guests and not end.stalled:
                self._host.put(links.framed(Notice.DATA, number, data))

        end = End(self, send, lambda: self.cut(number))
        if self._host and url == LINK:
            self.guests[number] = end
        else:
            end.end(Closed("No match has that code.", final=True))
        return end

    def keep_replay(self, recorder):
        return str(save_desync(recorder))

    def cut(self, number):
        """Break a guest's connection, as both ends notice."""
        if end := self.guests.pop(number, None):
            end.end(Closed("The connection was lost."))
            self._host.put(links.framed(Notice.GONE, number))

    def host(self, game, **options):
        return self._add(HostSession(game, self, "", 5, **self._options(options)))

    def join(self, game, link=LINK, **options):
        return self._add(GuestSession(game, self, link, **self._options(options)))

    def fill(self, game, **options):
        return [
            self.host(game, **options),
            *(self.join(game, **options) for _ in range(game.players - 1)),
        ]

    def run(self, frames):
        for _ in range(frames):
            self.frame += 1
            for session in self.sessions:
                session.update(1 / 60)

    def run_until(self, condition, frames=2000):
        for _ in range(frames):
            if condition():
                return
            self.run(1)
        raise AssertionError(f"It never happened. {self.told}")

    def finish(self, frames=2000):
        """Play until all have ended. They must agree."""
        self.run_until(lambda: all(session.is_over for session in self.sessions), frames)
        assert [session.failure for session in self.sessions] == [""] * len(self.sessions)
        [digest] = {session.timeline.sim.digest() for session in self.sessions}
        return digest

    def _options(self, options):
        return {"bot": True, "tell": self.told.append} | options

    def _add(self, session):
        session.is_drawn = False
        self.sessions.append(session)
        return session

    def _from_host(self, message):
        assert len(message) <= links.LARGEST_MESSAGE
        notice, number, data = links.unframed(message)
        if number in self.guests and notice is Notice.DATA:
            self.guests[number].put(data)
        elif number in self.guests:
            self.guests.pop(number).end(Closed("The host has closed the connection.", final=True))

    def _close_room(self):
        while self.guests:
            self.guests.popitem()[1].end(Closed("The host has left.", final=True))
        self._host = None
