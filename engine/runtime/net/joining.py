"""A guest: sends its player's input, follows the host's clock, and is checked against the host."""

from typing import Any

from engine.core.errors import HesperError
from engine.core.message import tr
from engine.runtime.definition import GameDefinition
from engine.runtime.net import links, messages
from engine.runtime.net.links import Closed, Network
from engine.runtime.net.messages import BrokenRule, Row
from engine.runtime.net.session import HEARTBEAT, PATIENCE, PATIENCE_AT_FIRST, Session
from engine.runtime.net.timeline import MOST_GUESSED, Timeline
from engine.runtime.net.version import version_of
from engine.runtime.progress.references import own_files_only
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Check, Diverged, Playback, Replay

_RETRY_EVERY = 1
_MOST_BEHIND = 900
"""A guest that is this many ticks behind does better to fetch the state."""
_MOST_CHECKS = 60
_CATCH_UP = 6
"""The most extra ticks in a frame."""
_SMOOTHING, _GAIN, _MOST_CHANGE = 0.05, 0.02, 0.1


class GuestSession(Session):
    """Any other player's machine. If the connection breaks, it connects again by itself."""

    def __init__(self, game: GameDefinition, network: Network, link: str, **options: Any) -> None:
        super().__init__(game, network, **options)
        self.ahead = 0.0
        """About how many ticks this machine is ahead of the host."""
        self._url = links.checked_link(link)
        self._version, self._token = version_of(game), ""
        self._lost_at: float | None = None
        self._parting: str | None = None
        """The host's last words, while what it sent before them is played."""
        self._connect()

    @property
    def hold_up(self) -> str:
        return tr("Connecting again...") if self._lost_at is not None else super().hold_up

    def _connect(self) -> None:
        self._link = self._network.connect(self._url)
        self._connected_at = self._heard_at = self._sent_at = self.now
        self._has_state = self._is_seated = self._is_ready = self._is_mending = False
        self._is_down = False
        self._host_tick, self._state = 0, bytearray()
        self._unsent: list[Row] = []
        self._checks: tuple[dict[int, Check], dict[int, Check]] = {}, {}
        """Ours and the host's, until they have been compared."""
        self._send(messages.Hello(self.game.name, *self._version, self._token))

    def _update(self, seconds: float) -> None:
        # The state, and the saves in it, are the host's word.
        with own_files_only():
            if self._is_down and self.now >= self._connected_at + _RETRY_EVERY:
                self._connect()
            if self._parting is None and not self._is_down:
                self._listen()
            if not self.is_over and (timeline := self.timeline) and self._has_state:
                self._take_part(timeline, seconds)
        if self._parting is not None and not self.is_over:
            timeline = self.timeline if self._has_state else None
            if not (timeline and timeline.tick < timeline.known and timeline.can_step):
                self._fail(self._parting)

    def _listen(self) -> None:
        closed = self._link.closed
        try:
            for data in self._link.receive():
                self._heard_at = self.now
                message = messages.from_host(data)
                if isinstance(message, messages.Bye):
                    closed = Closed(links.one_line(message.reason), not message.may_return)
                    break
                self._hear(message)
                if self._has_state and self.timeline and self._is_too_far_behind(self.timeline):
                    closed = Closed("This machine can't keep up with the match.")
                    break
        except BrokenRule as error:
            closed = Closed(f"The host sent {error}.", final=True)
        except Diverged:
            cause = f"The host has another version of {self.game.title}: its files differ."
            closed = Closed(f"{cause} Both need the same one.", final=True)
        except HesperError as error:
            closed = Closed(links.one_line(str(error)), final=True)
        patience = 2 * PATIENCE if self._has_state else PATIENCE_AT_FIRST
        is_in_lobby = bool(self.taken) and not self.timeline
        if not (closed or is_in_lobby) and self.now > self._heard_at + patience:
            closed = Closed("The host doesn't answer.")
        if closed:
            self._lose(closed)

    def _is_too_far_behind(self, timeline: Timeline) -> bool:
        return max(log.end for log in timeline.logs) > timeline.confirmed + _MOST_BEHIND

    def _lose(self, closed: Closed) -> None:
        self._link.close()
        if self._lost_at is None:
            self._lost_at = self.now
        if closed.final or not self.timeline or self.now > self._lost_at + PATIENCE_AT_FIRST:
            self._parting = closed.reason
        else:
            self._is_down = True

    def _hear(self, message: messages.FromHost) -> None:
        timeline = self.timeline if self._has_state else None
        match message:
            case messages.Welcome(seat, token, taken) if seat < self.game.players == len(taken):
                if timeline and seat != self.seat:
                    raise BrokenRule("another seat")
                self.seat, self._token, self.taken = seat, token, taken
            case messages.StatePart(data, is_last) if self.seat:
                self._state += data
                if len(self._state) > links.LARGEST_STATE:
                    raise BrokenRule("a state that is too large")
                if is_last:
                    self._load(timeline)
            case messages.Seated(first) if timeline and first == timeline.logs[self.seat].end:
                self._is_seated = self._is_ready = True
            case messages.Update() if timeline:
                self._take_update(message, timeline)
            case messages.Digest(check) if timeline:
                self._note(self._checks[1], check)
            case _:
                raise BrokenRule("a message out of turn")

    def _load(self, timeline: Timeline | None) -> None:
        data, self._state = bytes(self._state), bytearray()
        replay = Replay.from_bytes(data, "The host's state")
        if len(replay) or not replay.contents.online or not replay.contents.checks:
            raise BrokenRule("something other than a state")
        playback = Playback(self.game, replay)
        playback.check()
        tick = playback.sim.ticks
        if not 0 <= tick < 2**31 or (timeline and not all(g.reaches(tick) for g in timeline.logs)):
            raise BrokenRule("a state out of turn")
        if timeline:
            # The speakers needn't play again what the old run has played.
            playback.sim.stage.host.restored_to = tick
        timeline = self._adopt(Recorder(self.game, digests=False, start=playback), timeline)
        timeline.accepted = max(timeline.accepted or 0, tick)
        self._has_state, self._is_mending, self._lost_at = True, False, None
        self._checks[0].clear()

    def _take_update(self, update: messages.Update, timeline: Timeline) -> None:
        for seat, rows in update.inputs:
            if seat >= self.game.players or (seat == self.seat and self._is_seated):
                raise BrokenRule("input out of turn")
            for row in rows:
                timeline.give(seat, row.to_input(self.game.actions))
        timeline.accepted = max(timeline.accepted or 0, update.accepted)
        if update.tick > self._host_tick and self._is_seated:
            # Each lead is the time on the way, plus or minus the difference between the clocks.
            difference = (timeline.tick - update.tick - update.lead) / 2
            difference = max(-MOST_GUESSED, min(difference, MOST_GUESSED))
            self.ahead += _SMOOTHING * (difference - self.ahead)
        self._host_tick = update.tick

    def _take_part(self, timeline: Timeline, seconds: float) -> None:
        change = max(-_MOST_CHANGE, min(self.ahead * _GAIN, _MOST_CHANGE))
        ticks, before = self.clock.ticks_for(seconds * (1 - change)), timeline.tick
        behind = self._host_tick - timeline.tick - ticks
        self._play(timeline, ticks + max(0, min(behind, _CATCH_UP)))
        if not self._is_ready and 0 < self._host_tick <= timeline.tick + MOST_GUESSED // 2:
            self._is_ready = True
            self._send(messages.Ready())
        is_due = timeline.tick != before or self.now >= self._sent_at + HEARTBEAT
        while self._unsent or is_due:
            count, is_due, self._sent_at = messages.ROWS_A_MESSAGE, False, self.now
            self._send(messages.Moves(timeline.tick, self._unsent[:count]))
            del self._unsent[:count]
        if self._has_finished(timeline):
            self.close()
        elif self._parting is None:
            self._compare(timeline)

    def _supply(self, timeline: Timeline) -> None:
        if self._is_seated:
            self._unsent += self._own_inputs(timeline)

    def _note(self, checks: dict[int, Check], check: Check) -> None:
        checks[check.position] = check
        if len(checks) > _MOST_CHECKS:
            del checks[next(iter(checks))]

    def _compare(self, timeline: Timeline) -> None:
        own, hosts = self._checks
        while timeline.checks:
            self._note(own, timeline.checks.popleft())
        for tick in sorted(own.keys() & hosts.keys()):
            ours, theirs = own.pop(tick), hosts.pop(tick)
            if ours.digest != theirs.digest and not self._is_mending:
                self._is_mending = True
                self._send(messages.OutOfStep(ours))
                with timeline.at_confirmed() as recorder:
                    self._report_desync(self.seat, ours, theirs, recorder)

    def _send(self, message: messages.FromGuest) -> None:
        self._link.send(messages.encode(message))

    def hang_up(self) -> None:
        self._link.close()
