"""Sounds: loaded from files, synthesised from a few numbers, or put together from others."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, Self, cast

import numpy as np
from msgspec import MsgspecError, Struct, msgpack
from numpy.typing import NDArray

from engine.assets import sources
from engine.assets.asset import Asset
from engine.assets.audio.synth import (
    RATE,
    Signal,
    Timbre,
    frames,
    hertz,
    limited,
    number,
    tone,
)
from engine.assets.audio.tune import play_notes, read_notes, split_notes
from engine.assets.decoders.sound_file import MAX_BYTES, MAX_FRAMES, MAX_SECONDS
from engine.assets.origins import recipe
from engine.assets.paths import load_once
from engine.core.commands import Playable
from engine.core.errors import BadFile, BadType, BadValue

if TYPE_CHECKING:
    from engine.assets.decoders.sound_reader import SoundReader

MAX_NESTING = 16
LONG_SECONDS = 10
"""A file that lasts longer is decoded while it plays."""

_RECIPE_MARK = b"hesper sound\0"
_FULL_SCALE = 32767
_TOO_DEEP = f"Mixes and chains nest {MAX_NESTING} deep at most. Pass more sounds to each call."


class _Tone(Struct, array_like=True, tag="tone"):
    timbre: Timbre
    pitch: float
    to: float
    seconds: float


class _Tune(Struct, array_like=True, tag="tune"):
    timbre: Timbre
    notes: str
    tempo: float


class _Group(Struct, array_like=True, tag="group"):
    together: bool
    parts: list[bytes]


_read_recipe = msgpack.Decoder(_Tone | _Tune | _Group).decode


class Sound(Asset, Playable):
    """An immutable sound for `world.play`, made by `load`, `synth`, `tune`, `mix` or `chain`.

    Making one checks it but costs little: nothing is decoded or synthesised until it is heard.
    """

    __slots__ = (
        "_data", "_depth", "_frames", "_group", "_rate", "_reader", "_render", "_samples",
        "_summary",
    )  # fmt: skip
    _data: bytes
    _depth: int
    _frames: int
    _group: "tuple[bool, list[Sound]] | None"
    _rate: int
    _reader: "SoundReader | None"
    _render: Callable[[], Signal]
    _samples: NDArray[np.int16] | None
    _summary: str

    def __init__(self, *_: NoReturn) -> None:
        raise BadType("Make a sound with Sound.load(path), Sound.synth(...) or Sound.tune(...).")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Sound":
        """A WAV, OGG or MP3 file, mono or stereo, of up to 128 MiB and ten minutes.

        It is looked for beside the calling module, and loads once. Raises `BadFile` if it is
        missing, not a sound or past a limit.
        """
        return _load(path)

    @classmethod
    def synth(
        cls,
        wave: str = "square",
        pitch: float | str = 440,
        seconds: float = 0.15,
        *,
        to: float | str | None = None,
        volume: float = 0.5,
        attack: float = 0.005,
        release: float | None = None,
        duty: float = 0.5,
        vibrato: float = 0,
        vibrato_rate: float = 6,
    ) -> Self:
        """One tone of a "square", "triangle", "saw", "sine" or "noise" wave.

        `pitch` is in hertz or a note name such as "F#4", and slides to `to` if that is given.
        The tone fades in over `attack` seconds and out over the last `release` (half of it by
        default). `duty` is the part of a square wave's cycle that is high. `vibrato` bends the
        pitch by that many semitones each way, `vibrato_rate` times a second.
        """
        timbre = Timbre(wave, volume, attack, release, duty, vibrato, vibrato_rate)
        return cls._tone(timbre, pitch, pitch if to is None else to, seconds)

    @classmethod
    def tune(
        cls,
        notes: str,
        tempo: float = 120,
        wave: str = "square",
        *,
        volume: float = 0.5,
        attack: float = 0.005,
        release: float | None = None,
        duty: float = 0.5,
        vibrato: float = 0,
        vibrato_rate: float = 6,
    ) -> Self:
        """Notes in a row, at `tempo` beats a minute: "C4 E4 G4:2 - | C4+E4+G4:1/2".

        A note lasts one beat, or as many as follow its colon. "-" is a rest, "+" joins the notes
        of a chord and "|" is ignored. The other arguments shape each note as in `synth`.
        """
        timbre = Timbre(wave, volume, attack, release, duty, vibrato, vibrato_rate)
        return cls._tune(timbre, notes, tempo)

    @classmethod
    def mix(cls, *sounds: "Sound") -> Self:
        """The sounds at once, as long as the longest, and turned down if they would clip."""
        return cast(Self, _combined(True, *sounds))

    @classmethod
    def chain(cls, *sounds: "Sound") -> Self:
        """The sounds one after another, with no gap."""
        return cast(Self, _combined(False, *sounds))

    @property
    def rate(self) -> int:
        """Frames a second."""
        return self._rate

    @property
    def seconds(self) -> float:
        """How long it lasts. Known without making the samples."""
        return self._frames / self._rate

    @property
    def samples(self) -> NDArray[np.int16]:
        """A read-only array, a row for each frame and a column for each channel. Made once."""
        if self._samples is None:
            signal = self._render() * np.float32(_FULL_SCALE)
            self._samples = np.rint(signal, out=signal).astype(np.int16).reshape(len(signal), -1)
            self._samples.flags.writeable = False
        return self._samples

    @property
    def is_long_file(self) -> bool:
        """Whether it is a file that would hold up a frame if it were decoded at once."""
        return self.seconds > LONG_SECONDS and not self._data.startswith(_RECIPE_MARK)

    def frames(self, start: int, stop: int) -> NDArray[np.int16]:
        """Those rows of `samples`. A long file is decoded only that far."""
        if self._samples is None and self.is_long_file:
            from engine.assets.decoders.sound_reader import SoundReader

            self._reader = self._reader or SoundReader(self._data)
            # A file at a rate that no driver takes is resampled whole.
            if self._reader.rate == self._rate:
                return self._reader.frames(start, stop)
        return self.samples[start:stop]

    def to_bytes(self) -> bytes:
        """The recipe, or a loaded file's own bytes."""
        return self._data

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The sound that `to_bytes` described, or a sound file held in memory."""
        try:
            return cls._read(bytes(data), 0)
        except (MsgspecError, UnicodeDecodeError, BadFile) as error:
            raise BadValue(f"These bytes aren't a sound: {error}") from None

    def __sizeof__(self) -> int:
        # The samples count even before they are made, as two channels of two bytes.
        return object.__sizeof__(self) + len(self._data) + 4 * self._frames

    def __repr__(self) -> str:
        return f"<Sound {self._summary}, {round(self.seconds, 3):g} s>"

    @classmethod
    def _new(
        cls, source: bytes | Struct, summary: str, rate: int, count: int, make: Callable[[], Signal]
    ) -> Self:
        if count > min(MAX_FRAMES, MAX_SECONDS * rate):
            limit = min(MAX_SECONDS, MAX_FRAMES // rate)
            raise BadValue(f"A sound lasts {limit} seconds at most, not {count / rate:,.0f}.")
        sound = object.__new__(cls)
        sound._data = source if isinstance(source, bytes) else _RECIPE_MARK + msgpack.encode(source)
        sound._summary, sound._rate, sound._frames, sound._render = summary, rate, count, make
        sound._samples, sound._reader, sound._group, sound._depth = None, None, None, 0
        return sound

    @classmethod
    def _read(cls, data: bytes, depth: int) -> Self:
        if not data.startswith(_RECIPE_MARK):
            return cls._file(data, "audio file", "The audio")
        recipe = _read_recipe(data[len(_RECIPE_MARK) :])
        if isinstance(recipe, _Tone):
            return cls._tone(recipe.timbre, recipe.pitch, recipe.to, recipe.seconds)
        if isinstance(recipe, _Tune):
            return cls._tune(recipe.timbre, recipe.notes, recipe.tempo)
        if depth == MAX_NESTING:
            raise BadValue(_TOO_DEEP)
        parts = tuple(cls._read(part, depth + 1) for part in recipe.parts)
        return cls._combine(parts, recipe.together)

    @classmethod
    def _file(cls, data: bytes, summary: str, name: str) -> Self:
        source = sources.current()
        rate, count = source.sound_header(data, name)
        return cls._new(data, summary, rate, count, lambda: source.signal(data, name))

    @classmethod
    def _tone(cls, timbre: Timbre, pitch: float | str, to: float | str, seconds: float) -> Self:
        timbre, start, end = timbre.checked(), hertz(pitch), hertz(to)
        seconds = number("seconds", seconds, 0.001, MAX_SECONDS)
        slide = "" if start == end else f" to {end:g}"
        summary = f"{timbre.wave} {start:g}{slide} Hz"
        recipe, count = _Tone(timbre, start, end, seconds), frames(seconds)
        return cls._new(recipe, summary, RATE, count, lambda: tone(timbre, start, end, count))

    @classmethod
    def _tune(cls, timbre: Timbre, text: str, tempo: float) -> Self:
        timbre, words, tempo = timbre.checked(), split_notes(text), number("tempo", tempo, 1, 6000)
        notes = read_notes(words, tempo)
        summary = f"{timbre.wave} tune '{' '.join(words[:6])}{' ...' * (len(words) > 6)}'"
        recipe = _Tune(timbre, " ".join(words), tempo)
        return cls._new(recipe, summary, RATE, notes[-1].end, lambda: play_notes(notes, timbre))

    @classmethod
    def _combine(cls, sounds: tuple["Sound", ...], together: bool) -> Self:
        verb = "mix" if together else "chain"
        if not sounds:
            raise BadValue(f"Sound.{verb} needs at least one sound.")
        parts: list[Sound] = []
        for sound in sounds:
            if not isinstance(sound, Sound):
                kind = type(sound).__name__
                raise BadType(f"Sound.{verb} takes sounds, not a {kind}: Sound.{verb}(a, b, c).")
            # Flattened, so that a chain grown in a loop doesn't nest.
            parts += sound._group[1] if sound._group and sound._group[0] == together else [sound]
        depth = 1 + max(part._depth for part in parts)
        if depth > MAX_NESTING:
            raise BadValue(_TOO_DEEP)
        if sum(len(part._data) for part in parts) > MAX_BYTES:
            raise BadValue(f"The sounds to {verb} are over {MAX_BYTES >> 20} MiB. Use fewer.")
        rate = max(part._rate for part in parts)
        counts = [round(part._frames * rate / part._rate) for part in parts]
        whole = cls._new(
            _Group(together, [part._data for part in parts]),
            f"{verb} of {len(parts)} starting with {parts[0]._summary}",
            rate,
            max(counts) if together else sum(counts),
            lambda: _lay_out(parts, counts, rate, together),
        )
        whole._group, whole._depth = (together, parts), depth
        return whole


@recipe("Sound.combined")
def _combined(together: bool, *sounds: Sound) -> Sound:
    return Sound._combine(sounds, together)


@load_once
def _load(file: Path) -> Sound:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise BadFile(f"{file} is over {MAX_BYTES >> 20} MiB. Save it as OGG, or shorten it.")
        return Sound._file(file.read_bytes(), file.name, str(file))
    except OSError as error:
        raise BadFile(f"{file} can't be read: {error.strerror}.") from None


def _lay_out(parts: list[Sound], counts: list[int], rate: int, together: bool) -> Signal:
    """The parts at one rate, on top of each other or end to end."""
    channels = max(part.samples.shape[1] for part in parts)
    signal = np.zeros((max(counts) if together else sum(counts), channels), np.float32)
    start = 0
    for part, count in zip(parts, counts, strict=True):
        piece = part.samples[:count] / np.float32(_FULL_SCALE)
        if part.rate != rate:
            old, new = np.arange(len(piece)), np.arange(count) * (part.rate / rate)
            piece = np.column_stack([np.interp(new, old, channel) for channel in piece.T])
        signal[start : start + len(piece)] += piece
        start += 0 if together else count
    return limited(signal)
