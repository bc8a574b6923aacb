"""The part of a World that asks for sounds. What is heard, and when, is the mixer's business."""

from dataclasses import replace
from typing import Any

from engine.core.checks import numbers
from engine.core.commands import Host, Playable, SoundChanged, SoundPlayed
from engine.core.errors import BadType, BadValue, NotFound
from engine.core.rect import Point

LOWEST_PITCH, HIGHEST_PITCH = 0.125, 8
_SHORTEST_LOOP = 0.01
_RANGES = {
    "volume": (0, 1),
    "pan": (-1, 1),
    "pitch": (LOWEST_PITCH, HIGHEST_PITCH),
    "fade": (0, 600),
    "reach": (1e-9, 1e12),
}


class SoundRequests:
    """Only loops are state. All else is a request, which the speakers take once. See `World`."""

    _host: Host
    _loops: dict[Any, float | SoundPlayed]
    """This scene's loops, by `loop_key`. One with no option but its volume is just that number."""

    def emit(self, event: object, channel: str | None = None) -> None:
        """Queue an event."""
        raise NotImplementedError

    def alive(self, entity: int) -> bool:
        """Whether the entity exists."""
        raise NotImplementedError

    def play(
        self,
        sound: Playable,
        volume: float = 1.0,
        loop: bool | tuple[float, float | None] = False,
        *,
        fade: float = 0,
        pan: float = 0,
        pitch: float = 1,
        at: Any = None,
        reach: float | None = None,
        music: bool | None = None,
        name: str | None = None,
    ) -> None:
        """Play a sound. A loop goes on while this scene is on top, or until `stop`.

        `loop` may be the `(start, end)` in seconds of the part that repeats. It fades in over
        `fade` seconds. `pan` is from -1, left, to 1. `pitch` 2 is twice as fast and an octave up.
        `at` is a point, or an entity to follow; the sound is silent `reach` from the camera's
        centre. `music` picks the player's volume for music or for effects: by default a loop
        without a place is music. `name` is how `stop` and `adjust` know this one playing.
        """
        if not isinstance(sound, Playable):
            raise BadType(f"play takes a Sound, not {sound!r}. Use Sound.load or Sound.synth.")
        _check(volume=volume, fade=fade, pan=pan, pitch=pitch, reach=reach)
        if not (name is None or isinstance(name, str)):
            raise BadType(f"A sound's name is text, not {name!r}. Put it in quotes.")
        part = _loop_points(sound, loop) if isinstance(loop, tuple | list) else None
        place = None if at is None else self._place(at)
        played = SoundPlayed(
            sound, volume, bool(loop), fade, pan, pitch, place, reach, music, name, part
        )
        if not loop:
            self._request(played)
        else:
            if (key := loop_key(played)) not in self._loops:
                self._request(played)
                self._drop_orphans()
            self._keep_loop(key, played)
        self.emit(played)

    def stop(self, sound: Playable | str, *, fade: float = 0) -> None:
        """End each playing of a sound, or the one with that name, over `fade` seconds."""
        _check(fade=fade)
        for key, _ in self._loops_of(sound):
            del self._loops[key]
        self._request(SoundChanged(sound, fade, stop=True))

    def adjust(
        self,
        sound: Playable | str,
        *,
        volume: float | None = None,
        pan: float | None = None,
        pitch: float | None = None,
        fade: float = 0,
    ) -> None:
        """Change each playing of a sound, or the one with that name, over `fade` seconds."""
        given = {"volume": volume, "pan": pan, "pitch": pitch}
        _check(fade=fade, **given)
        changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        for key, loop in self._loops_of(sound):
            self._keep_loop(key, replace(loop, **changes))
        self._request(SoundChanged(sound, fade, False, volume, pan, pitch))

    def _loops_of(self, sound: Playable | str) -> list[tuple[Any, SoundPlayed]]:
        if not isinstance(sound, Playable | str):
            raise BadType(f"{sound!r} is neither a Sound nor the name that one was played under.")
        loops = loops_in(self._loops).items()
        return [(key, loop) for key, loop in loops if sound in (loop.sound, loop.name)]

    def _keep_loop(self, key: Any, loop: SoundPlayed) -> None:
        is_plain = loop == SoundPlayed(loop.sound, loop.volume, True)
        self._loops[key] = loop.volume if is_plain else loop

    def _drop_orphans(self) -> None:
        for key, loop in loops_in(self._loops).items():
            if type(loop.at) is int and not self.alive(loop.at):
                del self._loops[key]

    def _place(self, at: Any) -> int | Point:
        if not hasattr(at, "__index__"):
            x, y = numbers(at, "(x, y)", "A sound's place")
            return float(x), float(y)
        if not self.alive(at):
            raise NotFound(f"There is no entity {at} to play a sound at. Give a point instead.")
        return int(at)

    def _request(self, event: SoundPlayed | SoundChanged) -> None:
        if stamp := self._host.stamp_sound:
            self._host.sounds.append(stamp(self, event))


def loop_key(loop: SoundPlayed) -> Any:
    """What makes two requests one loop: the name, or else the sound and where it is."""
    if loop.name is not None:
        return loop.name
    return loop.sound if loop.at is None else (loop.sound, loop.at)


def loops_in(loops: dict[Any, float | SoundPlayed]) -> dict[Any, SoundPlayed]:
    """A world's loops, each in full."""
    return {
        key: loop if isinstance(loop, SoundPlayed) else SoundPlayed(key, loop, True)
        for key, loop in loops.items()
    }


def _check(**values: float | None) -> None:
    for name, value in values.items():
        low, high = _RANGES[name]
        try:
            fits = value is None or low <= value <= high
        except TypeError:
            raise BadType(f"A sound's {name} is a number, not {value!r}.") from None
        if not fits:
            span = "is above 0" if name == "reach" else f"goes from {low} to {high}"
            raise BadValue(f"A {name} {span}, but {value!r} was given.")


def _loop_points(sound: Any, points: Any) -> Point:
    if len(points) == 2 and points[1] is None:
        points = points[0], sound.seconds
    start, end = numbers(points, "(start, end)", "A loop")
    # Editors show times rounded to the millisecond.
    if not 0 <= start <= end - _SHORTEST_LOOP or end > sound.seconds + 0.001:
        raise BadValue(
            f"A loop from {start!r} to {end!r} doesn't fit {sound!r}. Give seconds within it, "
            f"at least {_SHORTEST_LOOP} apart."
        )
    return float(start), float(min(end, sound.seconds))
