"""What a host and a guest have in common: a timeline, this machine's player, and its files."""

import sys
from collections.abc import Callable
from dataclasses import replace

from engine.core.errors import HesperError
from engine.core.input import Input
from engine.core.message import tr
from engine.runtime.bots import Bots
from engine.runtime.controls import Controls
from engine.runtime.definition import GameDefinition
from engine.runtime.live.driver import LONGEST_STALL, Clock
from engine.runtime.net.keeping import OwnFiles
from engine.runtime.net.links import Network
from engine.runtime.net.messages import MOST_TEXT, Row
from engine.runtime.net.timeline import CHECK_EVERY, INPUT_DELAY, Timeline
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Check
from engine.runtime.state.parts import differing

PATIENCE = 5
"""The seconds that a match waits for a player before it goes on without them."""
PATIENCE_AT_FIRST = 20
"""The same while connecting and loading."""
HEARTBEAT = 0.25
_DESYNCS_A_MATCH = 3


def _to_terminal(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


class Session:
    """One machine's part in a match. Call `update` once a frame, and `close` at the end."""

    def __init__(
        self,
        game: GameDefinition,
        network: Network,
        *,
        files: OwnFiles | None = None,
        bot: bool = False,
        limit: int | None = None,
        tell: Callable[[str], None] = _to_terminal,
    ) -> None:
        self.game, self.limit, self.tell = game, limit, tell
        self.seat = 0
        self.taken: list[bool] = []
        """Which seats have a player, once that is known."""
        self.timeline: Timeline | None = None
        """None until the match starts."""
        self.failure = ""
        """Why it is over, if that isn't by the game's own end or the limit on ticks."""
        self.is_over = False
        self.desyncs = 0
        self.is_drawn = True
        self.files, self.clock, self.now = files or OwnFiles(game, None), Clock(), 0.0
        self.controls = Controls(game.actions)
        self._network = network
        self._bots = Bots(game) if bot else None
        self._stepped_at = 0.0
        self._kept_until = 0

    @property
    def is_held(self) -> bool:
        """Whether the game stands still, for want of input or because it is over."""
        return self.is_over or not (self.timeline and self.timeline.can_step)

    @property
    def hold_up(self) -> str:
        """Why the game has stood still for long enough to notice, if it has."""
        awaited = self.timeline.awaited if self.timeline else []
        if not awaited or self.now - self._stepped_at < 0.5:
            return ""
        return tr("Waiting for player {number}...", number=awaited[0] + 1)

    def update(self, seconds: float) -> None:
        """Take what has arrived, run the ticks that are due, and send what is new."""
        if not self.is_over:
            # This machine's own pause is no fault of the others'.
            self.now += min(seconds, LONGEST_STALL)
            self._update(seconds)

    def close(self) -> None:
        """Leave the match. The game stands at its last confirmed tick."""
        self.is_over = True
        self.hang_up()
        if self.timeline and not self.timeline.recorder.mid_tick:
            self.timeline.withdraw_guesses()
            self._keep(self.timeline)

    def end_game(self) -> None:
        """After `close`: tell the scenes that the game is over, and keep what they store."""
        if (timeline := self.timeline) and self.files.disk:
            timeline.sim.stage.end()
            self.files.follow(timeline.files_now(), is_host=not self.seat)
        self.files.flush()

    def hang_up(self) -> None:
        """End the connection, and run nothing of the game's."""
        raise NotImplementedError

    def _update(self, seconds: float) -> None:
        raise NotImplementedError

    def _supply(self, timeline: Timeline) -> None:
        """Give the inputs that this machine answers for, as far as the next tick needs."""
        raise NotImplementedError

    def _fail(self, reason: str) -> None:
        self.failure = reason
        self.close()

    def _adopt(self, recorder: Recorder, timeline: Timeline | None = None) -> Timeline:
        """Play on from a state, with the inputs of a timeline if there is one to keep."""
        if timeline:
            timeline.restart(recorder)
        self.timeline = timeline = timeline or Timeline(recorder)
        timeline.is_drawn, self._stepped_at = self.is_drawn, self.now
        recorder.sim.stage.host.local_player = self.seat
        self.files.begin(timeline.files)
        return timeline

    def _own_inputs(self, timeline: Timeline, presence: str = "here") -> list[Row]:
        """Take this player's input for the next tick but `INPUT_DELAY`."""
        rows, controls = [], self.controls
        controls.rebind(self.files.settings.bindings)
        while timeline.logs[self.seat].end <= timeline.tick + INPUT_DELAY:
            if self._bots:
                self._bots.steer(timeline.sim.world, self.seat, controls)
            given = controls.next_input()
            controls.pending.text = given.text[MOST_TEXT:]
            rows.append(row := Row.of(replace(given, presence=presence)))
            timeline.give(self.seat, row.to_input(self.game.actions))
        return rows

    def _play(self, timeline: Timeline, ticks: int) -> None:
        timeline.correct()
        for left in range(ticks, 0, -1):
            if not timeline.can_step or (self.limit is not None and timeline.tick >= self.limit):
                break
            self._supply(timeline)
            timeline.correct()
            timeline.step(is_last=left == 1)
            self._stepped_at = self.now
        self._keep(timeline)

    def _has_finished(self, timeline: Timeline) -> bool:
        at_limit = self.limit is not None and timeline.tick >= self.limit
        return timeline.confirmed == timeline.tick and (timeline.sim.ended or at_limit)

    def _keep(self, timeline: Timeline) -> None:
        # A mend may go back a little, to ticks whose writes have been made.
        if timeline.confirmed > self._kept_until:
            self._kept_until = timeline.confirmed
            self.files.follow(timeline.files, is_host=not self.seat)
        else:
            self.files.begin(timeline.files)

    def _report_desync(self, seat: int, ours: Check, theirs: Check, recorder: Recorder) -> None:
        self.desyncs += 1
        if self.desyncs > _DESYNCS_A_MATCH:
            return
        # The other machine's names for parts aren't to be printed.
        what = differing(ours.parts, {name: theirs.parts.get(name, b"") for name in ours.parts})
        when = f"between ticks {ours.position - CHECK_EVERY} and {ours.position}"
        try:
            replay = f"The replay is {self._network.keep_replay(recorder)}"
        except HesperError as error:
            replay = str(error)
        self.tell(
            f"Player {seat + 1} went out of step {when}, in {what}, and is mended from the host. "
            f"{replay}"
        )


def idle_input(game: GameDefinition, presence: str, releases: tuple[str, ...] = ()) -> Input:
    """The input of a seat whose player isn't playing."""
    return Input(releases=releases, actions=game.actions, presence=presence)
