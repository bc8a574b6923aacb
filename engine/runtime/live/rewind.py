"""Takes a run that is being recorded back in time."""

from engine.core.ticks import TICK_RATE
from engine.runtime.live.keyframes import Keyframes
from engine.runtime.recorder import Recorder

SPAN = 30 * TICK_RATE
"""How many ticks back it reaches."""

_LEAST_SPACING = 20


class Rewinder:
    """Call `note` after each tick. The recording stays valid, and loses what was undone."""

    def __init__(self, recorder: Recorder) -> None:
        self.keyframes = Keyframes(SPAN, _LEAST_SPACING)
        self._recorder = recorder
        self.note()

    @property
    def reach(self) -> int:
        """How many ticks can be undone now."""
        earliest = self.keyframes.earliest
        return 0 if earliest is None else len(self._recorder.tape) - earliest

    def note(self) -> None:
        """A tick has run."""
        self.keyframes.offer(self._recorder.sim, len(self._recorder.tape))

    def back(self, ticks: int) -> None:
        """Undo that many ticks, or as many as it can. A tick that crashed counts as one."""
        sim, tape = self._recorder.sim, self._recorder.tape
        position = len(tape) - min(ticks, self.reach)
        keyframe = self.keyframes.before(position)
        if keyframe is None or position == len(tape):
            return
        # What these ticks store or save was written when they first ran.
        disk, sim.disk = sim.disk, None
        try:
            self.keyframes.restore(sim, keyframe)
            for index in range(keyframe, position):
                sim.advance(*tape.tick(index))
        finally:
            sim.disk = disk
        sim.stage.host.sounds.clear()
        self._recorder.cut(position)
        self.keyframes.cut(position)
