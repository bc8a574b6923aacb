"""Playing clips on sprites."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from engine.assets.images.clip import Clip
from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue, NotFound, choices
from engine.core.schedule import drives
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.drawing.sprite import Sprite, show

_STOPPED = -1


@dataclass(frozen=True, slots=True)
class AnimationEnded:
    """A "once" clip has shown its last frame for that frame's whole duration."""

    entity: int
    name: str


@dataclass(slots=True, init=False)
class Animated:
    """Shows a clip, or one of several named clips, on the entity's Sprite.

    It starts with the clip `name`, or else the first, at `frame`. With `despawn`, the entity goes
    when a "once" clip ends. An entity that has no Sprite is given one.
    """

    clips: dict[str, Clip]
    name: str
    """The clip that is playing: "" if there is only the one."""
    speed: float
    """Divides the duration of each frame that starts. At 0 the picture stands still."""
    despawn: bool
    then: str | None
    held: bool
    finished: bool
    """Whether a "once" clip has ended."""
    step: int
    """The place in the cycle, which for ping-pong includes the way back."""
    shown: bool
    wait: int
    carry: float
    """The part of a tick that rounding owes to the next frame, so that nothing drifts."""

    def __init__(
        self,
        clips: Clip | Mapping[str, Clip],
        name: str | None = None,
        *,
        frame: int = 0,
        speed: float = 1,
        despawn: bool = False,
    ) -> None:
        self.clips = _named(clips)
        self.speed = _checked_speed(speed)
        self.despawn = despawn
        self.name = next(iter(self.clips)) if name is None else self._known(name)
        self.then, self.held = None, False
        self._start_at(self._checked_frame(frame))

    @property
    def clip(self) -> Clip:
        """The clip that is playing."""
        return self.clips[self.name]

    @property
    def frame(self) -> int:
        """The index of the current frame in the clip."""
        count = len(self.clip.frames)
        # A patch or a reload may have shortened the clip, and left the step past its end.
        return self.step if self.step < count else max(2 * count - 2 - self.step, 0)

    def play(
        self, name: str | None = None, *, restart: bool = False, then: str | None = None
    ) -> None:
        """Switch to a clip, or carry on after `hold`. It is safe to call on every tick.

        The current clip starts again only with `restart`, even if it has ended.
        `then` names the clip that follows when a "once" clip ends.
        """
        name = self.name if name is None else self._known(name)
        self.then = None if then is None else self._known(then)
        if restart or name != self.name:
            self.name = name
            self._start_at(0)
        elif self.held and not self.finished:
            self._start_at(self.step)
        self.held = False

    def hold(self, frame: int | None = None) -> None:
        """Stay on the current frame, or on that one (-1 is the last), until `play`."""
        if frame is not None and (index := self._checked_frame(frame)) != self.frame:
            self._start_at(index)
        if self.shown:
            self.wait = _STOPPED
        self.held = True

    def _start_at(self, step: int) -> None:
        self.step, self.wait, self.carry = step, 0, 0.0
        self.shown = self.finished = False

    def _known(self, name: str) -> str:
        if name not in self.clips:
            cure = choices(name, filter(None, self.clips))
            raise NotFound(f"There is no clip named {name!r}. {cure}")
        return name

    def _checked_frame(self, frame: int) -> int:
        frames = range(len(self.clip.frames))
        try:
            return frames[frame]
        except (IndexError, TypeError):
            raise BadValue(f"There is no frame {frame!r}. Give 0 to {frames[-1]}.") from None


def _named(clips: Clip | Mapping[str, Clip]) -> dict[str, Clip]:
    if isinstance(clips, Clip):
        return {"": clips}
    if isinstance(clips, Mapping) and clips and all(isinstance(c, Clip) for c in clips.values()):
        return dict(clips)
    raise BadType("Animated takes a Clip or a dict of named Clips. Write Animated(Clip(images)).")


def _checked_speed(speed: float) -> float:
    if not 0 <= speed < inf:
        raise BadValue(f"An animation's speed is {speed!r}. Give a finite number from 0 up.")
    return speed


@drives(Animated, phase="late", order=20, moves=False)
def animate(world: World) -> None:
    """Advance every Animated by a tick, and put each new frame on the Sprite and the Mask."""
    for entity, animated in world.query(Animated):
        wait = animated.wait
        if wait > 0:
            animated.wait = wait - 1
        elif not wait:
            _advance(world, entity, animated)


def _advance(world: World, entity: int, animated: Animated) -> None:
    speed = animated.speed
    if speed != 1 and not _checked_speed(speed) and animated.shown:
        return
    clip = animated.clips[animated.name]
    count = len(clip.frames)
    # Frames that are over within half a tick are passed by, up to a whole cycle of them.
    passed = 0
    while True:
        frame, is_first = animated.step, not animated.shown
        if not is_first:
            frame += 1
            if frame >= count and clip.mode == "once":
                if passed:
                    _put(world, entity, clip, count - 1)
                _end(world, entity, animated)
                return
            if frame >= count and (clip.mode == "loop" or frame >= 2 * count - 2):
                frame = 0
            animated.step = frame
        if frame >= count:
            frame = animated.frame
        animated.shown = True
        if animated.held:
            animated.wait = _STOPPED
            break
        owed = animated.carry + clip.durations[frame] * TICK_RATE / (speed or 1)
        if owed >= 0.5 or is_first:
            ticks = int(owed + 0.5) or 1
            animated.wait, animated.carry = ticks - 1, owed - ticks
            break
        animated.carry, passed = owed, passed + 1
        if passed > 2 * count:
            animated.carry = 0.0
            break
    _put(world, entity, clip, frame)


def _put(world: World, entity: int, clip: Clip, frame: int) -> None:
    image, held = clip.frames[frame], world._context.entities[entity]
    if Sprite not in held:
        world.add(entity, Sprite(image))
    elif held[Sprite].image is not image:
        show(held[Sprite], image)
    if clip.masks or Mask in held:
        mask = clip.masks[frame] if clip.masks else Mask.from_image(image)
        if mask is not held.get(Mask):
            world.add(entity, mask)


def _end(world: World, entity: int, animated: Animated) -> None:
    world.emit(AnimationEnded(entity, animated.name))
    if animated.then is not None:
        animated.play(animated.then, restart=True)
        _advance(world, entity, animated)
    elif animated.despawn:
        world.despawn(entity)
    else:
        animated.finished, animated.wait = True, _STOPPED
