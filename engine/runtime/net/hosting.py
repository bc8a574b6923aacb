"""The host: seats guests, passes their inputs on, and has the last word on the state."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from engine.core.errors import HesperError
from engine.runtime.definition import GameDefinition
from engine.runtime.net import links, messages
from engine.runtime.net.links import Network, Notice
from engine.runtime.net.messages import BrokenRule, Row
from engine.runtime.net.session import (
    HEARTBEAT,
    PATIENCE,
    PATIENCE_AT_FIRST,
    Session,
    idle_input,
)
from engine.runtime.net.timeline import INPUT_DELAY, MOST_GUESSED, Timeline
from engine.runtime.net.version import version_of
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Check

_PART = links.LARGEST_MESSAGE - 1024
_CHECKS_KEPT = 60
_MOST_AHEAD = 3 * MOST_GUESSED
_STATE_EVERY = 1
"""The seconds between the states that one seat is sent, since each costs the host time."""


@dataclass(slots=True)
class _Guest:
    number: int
    seat: int
    deadline: float
    """When it will have kept the match waiting for too long."""
    is_playing: bool = False
    """Whether its inputs count. Until then, the host fills its seat."""
    wants_state: bool = False
    mended_at: int = -1
    sent: list[int] = field(default_factory=list)
    """How many of each seat's inputs it has. This is empty until it has the state."""
    told: tuple[int, int] = (-1, -1)
    told_at: float = 0
    lead: int = 0


class HostSession(Session):
    """The first player's machine. The match starts when every seat is taken, or at `start`."""

    def __init__(
        self, game: GameDefinition, network: Network, address: str, seed: int, **options: Any
    ) -> None:
        super().__init__(game, network, **options)
        self.link = ""
        """What guests join by, once the room is open."""
        self.taken = [seat == 0 for seat in range(game.players)]
        self._seed, self._version = seed, version_of(game)
        self._guests: dict[int, _Guest] = {}
        self._tokens = [secrets.token_hex(16) for _ in range(game.players)]
        self._next_state = [0.0] * game.players
        self._checks: dict[int, Check] = {}
        if links.is_relay(address):
            self._url = address.rstrip("/")
            self._room = network.connect(f"{self._url}/{links.NEW_ROOM}")
        else:
            self._room, self._url = network.listen(address)

    def start(self) -> None:
        """Begin the match. Empty seats can be taken later."""
        recorder = Recorder(self.game, self._seed, disk=self.files.disk, digests=False, online=True)
        recorder.add_check()
        timeline = self._adopt(recorder)
        for seat, is_taken in enumerate(self.taken):
            if not is_taken:
                timeline.give(seat, idle_input(self.game, "leaving"))
        state = recorder.to_bytes()
        for guest in list(self._guests.values()):
            if self._send_state(guest, state, 0):
                self._give_seat(guest, timeline)

    def _update(self, seconds: float) -> None:
        closed = self._room.closed
        try:
            notices = list(map(links.unframed, self._room.receive()))
        except ValueError:
            return self._fail(f"{self._url} is not a Hesper relay.")
        for notice in notices:
            self._take(*notice)
        if closed or (not self.link and self.now > PATIENCE_AT_FIRST):
            reason = closed.reason if closed else "It doesn't answer."
            return self._fail(f"The relay {self._url} can't keep the match. {reason}")
        if not self.timeline and all(self.taken) and self.link:
            self.start()
        if timeline := self.timeline:
            self._drop_the_silent(timeline)
            self._send_states(timeline)
            self._play(timeline, self.clock.ticks_for(seconds))
            self._send_news(timeline)
            if self._has_finished(timeline):
                self.close()
        return None

    def _take(self, notice: Notice, number: int, data: bytes) -> None:
        guest = self._guests.get(number)
        if notice is Notice.OPENED:
            if links.CODE.fullmatch(code := data.decode(errors="replace")):
                self.link = f"{self._url}/{code}"
        elif notice is Notice.GONE:
            if guest:
                self._drop(guest, "has left")
        else:
            try:
                self._hear(number, guest, messages.from_guest(data))
            except BrokenRule as error:
                self._dismiss(number, f"The host was sent {error}.")
                if guest:
                    self._drop(guest, f"sent {error}, and was dropped")

    def _hear(self, number: int, guest: _Guest | None, message: messages.FromGuest) -> None:
        timeline = self.timeline
        match message:
            case messages.Hello() if not guest:
                self._greet(number, message)
            case messages.Moves() if guest and timeline and guest.sent:
                self._take_moves(guest, message, timeline)
            case messages.Ready() if guest and timeline and guest.sent and not guest.is_playing:
                self._take_back(guest, timeline)
            case messages.OutOfStep(theirs) if guest and timeline and guest.sent:
                ours = self._checks.get(theirs.position)
                if ours and theirs.position > guest.mended_at and not guest.wants_state:
                    guest.wants_state = True
                    with timeline.at_confirmed() as recorder:
                        self._report_desync(guest.seat, ours, theirs, recorder)
            case _:
                raise BrokenRule("a message out of turn")

    def _greet(self, number: int, hello: messages.Hello) -> None:
        title = self.game.title
        if hello.game != self.game.name:
            return self._dismiss(number, f"The host is playing another game, {title}.")
        if (hello.game_version, hello.engine_version) != self._version:
            what = title if hello.game_version != self._version.game else "Hesper"
            self.tell(f"A player with another version of {what} was turned away.")
            cure = "Both need the same one."
            return self._dismiss(number, f"The host has another version of {what}. {cure}")
        token = hello.token.encode()
        seats = range(1, self.game.players)
        own = [seat for seat in seats if secrets.compare_digest(token, self._tokens[seat].encode())]
        for earlier in [guest for guest in self._guests.values() if guest.seat in own]:
            self._dismiss(earlier.number, "You have joined again from elsewhere.")
            self._drop(earlier, "is connecting again")
        if not (free := own or [seat for seat in seats if not self.taken[seat]]):
            return self._dismiss(number, "The match is full.")
        if not own:
            self._tokens[free[0]] = secrets.token_hex(16)
        deadline, is_late = self.now + PATIENCE_AT_FIRST, bool(self.timeline)
        self._guests[number] = _Guest(number, free[0], deadline, wants_state=is_late)
        self.taken[free[0]] = True
        return self._tell_seats()

    def _take_moves(self, guest: _Guest, moves: messages.Moves, timeline: Timeline) -> None:
        guest.lead = timeline.tick - moves.tick
        for row in moves.rows:
            is_early = timeline.logs[guest.seat].end > timeline.tick + _MOST_AHEAD
            if is_early or not guest.is_playing or row.presence != "here":
                raise BrokenRule("input out of turn")
            timeline.give(guest.seat, row.to_input(self.game.actions))
            guest.deadline = self.now + PATIENCE

    def _take_back(self, guest: _Guest, timeline: Timeline) -> None:
        # This leaves it time to hear, and for its first inputs to arrive.
        while timeline.logs[guest.seat].end < timeline.tick + MOST_GUESSED:
            timeline.give(guest.seat, idle_input(self.game, "away"))
        timeline.give(guest.seat, idle_input(self.game, "joining"))
        self._give_seat(guest, timeline)
        self.tell(f"Player {guest.seat + 1} has joined.")

    def _give_seat(self, guest: _Guest, timeline: Timeline) -> None:
        self._send_update(guest, timeline)
        guest.is_playing, guest.deadline = True, self.now + PATIENCE_AT_FIRST
        self._send(guest, messages.Seated(timeline.logs[guest.seat].end))

    def _supply(self, timeline: Timeline) -> None:
        self._own_inputs(timeline, "sharing" if self._due_a_state() else "here")
        playing = {0, *(guest.seat for guest in self._guests.values() if guest.is_playing)}
        for seat, log in enumerate(timeline.logs):
            while seat not in playing and log.end <= timeline.tick + INPUT_DELAY:
                timeline.give(seat, idle_input(self.game, "away"))

    def _drop_the_silent(self, timeline: Timeline) -> None:
        for guest in list(self._guests.values()):
            if guest.is_playing and timeline.logs[guest.seat].end >= timeline.tick:
                guest.deadline = max(guest.deadline, self.now + PATIENCE)
            elif self.now > guest.deadline:
                self._dismiss(guest.number, "The connection was too slow.", may_return=True)
                self._drop(guest, "stopped answering")

    def _drop(self, guest: _Guest, what_happened: str) -> None:
        del self._guests[guest.number]
        self.taken[guest.seat] = False
        self._tell_seats()
        if (timeline := self.timeline) and guest.is_playing:
            log = timeline.logs[guest.seat]
            if not (timeline.sim.ended or (self.limit is not None and log.end >= self.limit)):
                self.tell(f"Player {guest.seat + 1} {what_happened}.")
            timeline.give(guest.seat, idle_input(self.game, "leaving", log.latest.down))
            self._supply(timeline)

    def _due_a_state(self) -> list[_Guest]:
        guests = self._guests.values()
        return [g for g in guests if g.wants_state and self.now >= self._next_state[g.seat]]

    def _send_states(self, timeline: Timeline) -> None:
        # A state lacks a solver's contacts and the history, so it goes where all drop theirs.
        if timeline.logs[0][timeline.confirmed].presence != "sharing":
            return
        for guest in self._due_a_state():
            self._next_state[guest.seat] = self.now + _STATE_EVERY
            if guest.sent:
                self._send_update(guest, timeline)
            try:
                with timeline.at_confirmed() as recorder:
                    tick, state = timeline.tick, recorder.present_state()
            except HesperError as error:
                self._turn_away(guest, f"The match can't be sent. {error}")
            else:
                self._send_state(guest, state, tick)

    def _send_state(self, guest: _Guest, state: bytes, tick: int) -> bool:
        if len(state) > links.LARGEST_STATE:
            limit = links.LARGEST_STATE >> 20
            self._turn_away(guest, f"The game's state and saves pass the limit of {limit} MB.")
            return False
        guest.wants_state, guest.mended_at = False, tick
        guest.sent = guest.sent or [tick] * self.game.players
        guest.deadline = self.now + PATIENCE_AT_FIRST
        for at in range(0, len(state), _PART):
            self._send(guest, messages.StatePart(state[at : at + _PART], at + _PART >= len(state)))
        return True

    def _turn_away(self, guest: _Guest, reason: str) -> None:
        self.tell(reason)
        self._dismiss(guest.number, reason)
        self._drop(guest, "was dropped")

    def _send_news(self, timeline: Timeline) -> None:
        fresh = [timeline.checks.popleft() for _ in range(len(timeline.checks))]
        for check in fresh:
            self._checks[check.position] = check
            if len(self._checks) > _CHECKS_KEPT:
                del self._checks[next(iter(self._checks))]
        for guest in self._guests.values():
            if guest.sent:
                self._send_update(guest, timeline)
                for check in fresh:
                    self._send(guest, messages.Digest(check))

    def _send_update(self, guest: _Guest, timeline: Timeline) -> None:
        accepted = timeline.logs[guest.seat].end
        if guest.is_playing:
            guest.sent[guest.seat] = accepted
        while True:
            inputs = []
            for seat, log in enumerate(timeline.logs):
                first = guest.sent[seat]
                guest.sent[seat] = end = min(log.end, first + messages.ROWS_A_MESSAGE)
                if first < end:
                    inputs.append((seat, [Row.of(log[index]) for index in range(first, end)]))
            news = timeline.tick, accepted
            if not inputs and guest.told == news and self.now < guest.told_at + HEARTBEAT:
                return
            guest.told, guest.told_at = news, self.now
            self._send(guest, messages.Update(timeline.tick, guest.lead, accepted, inputs))

    def _tell_seats(self) -> None:
        for guest in self._guests.values():
            self._send(guest, messages.Welcome(guest.seat, self._tokens[guest.seat], self.taken))

    def _send(self, guest: _Guest, message: messages.FromHost) -> None:
        self._room.send(links.framed(Notice.DATA, guest.number, messages.encode(message)))

    def _dismiss(self, number: int, reason: str, may_return: bool = False) -> None:
        bye = messages.encode(messages.Bye(reason, may_return))
        self._room.send(links.framed(Notice.DATA, number, bye))
        self._room.send(links.framed(Notice.GONE, number))

    def hang_up(self) -> None:
        for guest in self._guests.values():
            if self.timeline and guest.sent:
                self._send_update(guest, self.timeline)
            self._dismiss(guest.number, "The host has left.")
        self._guests.clear()
        self._room.close()
