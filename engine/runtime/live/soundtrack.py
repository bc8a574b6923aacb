"""Plays what a game asks for, once, however often its ticks are run again."""

from collections.abc import Hashable
from typing import NamedTuple

from engine.core.commands import SoundChanged, SoundPlayed, SoundRequest
from engine.core.rect import Point, Rect
from engine.core.sounds import loops_in
from engine.core.ticks import DT
from engine.core.vec import Vec
from engine.core.world import World
from engine.features.drawing.camera import Camera
from engine.features.motion.position import Position
from engine.features.settings import Settings
from engine.runtime.live.channel import Channel, Heard
from engine.runtime.live.mixer import Mixer
from engine.runtime.live.seams import AudioOutput
from engine.runtime.stage import Stage

SHIFT = 12
"""A sound that a rollback moves by up to this many ticks is the same sound."""
LATE = 45
"""A sound from more ticks ago than this isn't worth starting."""
_WIDEST_PAN = 0.7
"""At the view's edge. A sound in one ear alone is tiring through headphones."""


class _Done(NamedTuple):
    tick: int
    what: Hashable
    channel: Channel | None


class Soundtrack:
    """Follows a stage with a mixer. Call `update` once a frame, after that frame's ticks.

    A restore that the same frame's ticks make up for is a rollback: what they ask for again isn't
    played again, and what they no longer ask for is cut short. Any other restore is a rewind,
    after which the player lives through those ticks anew.
    """

    def __init__(self, output: AudioOutput) -> None:
        self.mixer = Mixer(output)
        self._tick = 0
        self._done: list[_Done] = []
        self._undone: list[_Done] = []
        """What was heard of ticks that were rolled back, and hasn't been asked for again."""

    def update(self, stage: Stage, settings: Settings, now: float, silent: bool = False) -> None:
        """Play this frame's requests and loops. While `silent`, loops wait and effects are lost."""
        mixer, host = self.mixer, stage.host
        master = 0 if settings.muted else min(max(settings.volume, 0), 1)
        mixer.begin_frame(now, master * settings.effects_volume, master * settings.music_volume)
        if host.restored_to is not None:
            self._undo(host.restored_to, is_rewind=silent or stage.ticks < self._tick)
            host.restored_to = None
        self._tick = stage.ticks
        while host.sounds:
            request = host.sounds.popleft()
            if not silent and request.tick >= stage.ticks - LATE:
                self._carry_out(request)
        self._forget(stage.ticks)
        self._follow_loops(stage, silent)

    def _undo(self, tick: int, is_rewind: bool) -> None:
        self._undone += [done for done in self._done if done.tick > tick]
        self._done = [done for done in self._done if done.tick <= tick]
        if is_rewind:
            self._cut_undone(self._undone[:])

    def _forget(self, tick: int) -> None:
        if self._undone:
            self._cut_undone([done for done in self._undone if done.tick < tick - SHIFT])
        while self._done and self._done[0].tick < tick - LATE - SHIFT:
            del self._done[0]

    def _cut_undone(self, gone: list[_Done]) -> None:
        for done in gone:
            self._undone.remove(done)
            if done.channel:
                done.channel.end(0)

    def _carry_out(self, request: SoundRequest) -> None:
        event, tick = request.event, request.tick
        # Chance may give it another pitch this time, and its entity another place.
        what = event if isinstance(event, SoundChanged) else (event.sound, event.name, event.loop)
        same = [d for d in self._undone if d.what == what and abs(d.tick - tick) <= SHIFT]
        channel = None
        if same:
            self._undone.remove(first := min(same, key=lambda done: abs(done.tick - tick)))
            channel = first.channel
        elif isinstance(event, SoundChanged):
            self.mixer.change(event)
        elif event.loop:
            self.mixer.restart(event)
        else:
            world, point = request.world(), request.point
            locate = _Follower(world, event, point) if point and world is not None else None
            channel = self.mixer.play(event, locate)
        self._done.append(_Done(tick, what, channel))

    def _follow_loops(self, stage: Stage, silent: bool) -> None:
        *covered, top = (running.world for running in stage.stack)
        resting = [*covered, top] if silent else covered
        paused = [loop for world in resting for loop in loops_in(world._loops).values()]
        playing = []
        for loop in () if silent else loops_in(top._loops).values():
            if loop.at is None:
                playing.append((loop, (1.0, 0.0)))
            elif point := place_of(top, loop.at):
                playing.append((loop, heard_from(top, point, loop.reach)))
        # A new scene may still ask for the same music on its first tick.
        is_new = top.tick == 0 and not silent
        self.mixer.loop(playing, paused, None if is_new else stage.fade_left * DT)


class _Follower:
    """Where an effect is. If its entity goes, it stays where that last was."""

    def __init__(self, world: World, played: SoundPlayed, point: Point) -> None:
        self._world, self._played, self._point = world, played, point

    def __call__(self) -> Heard:
        self._point = place_of(self._world, self._played.at) or self._point
        return heard_from(self._world, self._point, self._played.reach)


def place_of(world: World, at: int | Point | None) -> Point | None:
    """The point, or where the entity is if it is anywhere."""
    if not isinstance(at, int):
        return at
    position = world.find(at, Position) if world.alive(at) else None
    return (position.x, position.y) if position else None


def _listening_views(world: World) -> list[Rect]:
    """Each player of a split screen listens, but a minimap doesn't."""
    cameras = [(camera.size[0] * camera.size[1], camera) for _, camera in world.query(Camera)]
    largest = max((area for area, _ in cameras), default=0)
    views = [camera.view for area, camera in cameras if 2 * area >= largest]
    return views or [Rect(0, 0, *world.size)]


def heard_from(world: World, point: Point, reach: float | None) -> Heard:
    """A point's gain and pan, through the camera to which it is loudest.

    It is at full volume within half its reach, which by default takes in the whole view.
    """
    best = 0.0, 0.0
    for view in _listening_views(world):
        offset = Vec(*point) - view.center
        gain = min(2 - 2 * offset.length / (reach or Vec(view.w, view.h).length), 1)
        if gain > best[0]:
            best = gain, min(max(2 * offset.x / view.w, -1), 1) * _WIDEST_PAN
    return best
