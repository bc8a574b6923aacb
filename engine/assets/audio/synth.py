"""Tones: their parameters, and the samples that they make."""

import re
from numbers import Real

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine.assets.decoders.sound_file import MAX_SECONDS
from engine.core.errors import BadType, BadValue, choices

RATE = 44_100
LOWEST, HIGHEST = 1, 20_000

Signal = NDArray[np.float32]

# Peak at volume 1. Bright waves sound louder, so they get less.
_PEAKS = {"square": 0.35, "saw": 0.5, "noise": 0.55, "triangle": 0.8, "sine": 0.7}
# A faster start or stop is heard as a click.
_SHORTEST_FADE = 0.002
_NOISE_STEPS_PER_CYCLE = 8
_NOTE = re.compile(r"([A-Ga-g])([#b]?)(\d)")
_SEMITONES_FROM_A = {"C": -9, "D": -7, "E": -5, "F": -4, "G": -2, "A": 0, "B": 2}


def number(name: str, value: object, low: float, high: float) -> float:
    """`value` as a float, so that 1 and 1.0 make one recipe. Raises outside `low` to `high`."""
    if not isinstance(value, Real):
        raise BadType(f"A sound's {name} must be a number, not {value!r}.")
    if not low <= float(value) <= high:
        raise BadValue(f"A sound's {name} must be from {low} to {high}, not {value!r}.")
    return float(value) + 0.0


def hertz(pitch: float | str) -> float:
    """The frequency of a number or of a note name such as "A4", "F#3" or "Bb5"."""
    if isinstance(pitch, str):
        if not (note := _NOTE.fullmatch(pitch)):
            raise BadValue(
                f"{pitch!r} isn't a note. Write a letter from A to G, then # or b if needed, "
                "then an octave from 0 to 9: C4, F#3, Bb5."
            )
        letter, accidental, octave = note.groups()
        semitones = _SEMITONES_FROM_A[letter.upper()] + {"#": 1, "b": -1, "": 0}[accidental]
        pitch = 440 * 2 ** (int(octave) - 4 + semitones / 12)
    # Rounded because the last bit of a power differs between machines, and keys must not.
    return round(number("pitch", pitch, LOWEST, HIGHEST), 3)


def frames(seconds: float) -> int:
    """How many samples last that long."""
    return round(seconds * RATE)


class Timbre(Struct, frozen=True, array_like=True):
    """All about a tone but its pitch and length."""

    wave: str
    volume: float
    attack: float
    release: float | None
    duty: float
    vibrato: float
    vibrato_rate: float

    def checked(self) -> "Timbre":
        """The same with every number a float. Raises for a field that is out of range."""
        if not isinstance(self.wave, str) or self.wave not in _PEAKS:
            raise BadValue(f"There is no wave called {self.wave!r}. {choices(self.wave, _PEAKS)}")
        return Timbre(
            self.wave,
            number("volume", self.volume, 0, 1),
            number("attack", self.attack, 0, MAX_SECONDS),
            None if self.release is None else number("release", self.release, 0, MAX_SECONDS),
            number("duty", self.duty, 0.01, 0.99),
            number("vibrato", self.vibrato, 0, 24),
            number("vibrato_rate", self.vibrato_rate, 0, 1000),
        )


def tone(timbre: Timbre, pitch: float, to: float, count: int) -> Signal:
    """`count` samples between -1 and 1 that slide from `pitch` to `to`, from and to silence."""
    time = np.arange(count) / RATE
    octaves = np.linspace(0, np.log2(to / pitch), count)
    if timbre.vibrato:
        octaves += timbre.vibrato / 12 * np.sin(2 * np.pi * timbre.vibrato_rate * time)
    step = np.minimum(pitch * np.exp2(octaves), HIGHEST) / RATE
    wave = _wave(timbre, np.cumsum(step) - step, step)
    level = timbre.volume * _PEAKS[timbre.wave]
    return (wave * _envelope(timbre, time) * level).astype(np.float32)


def _wave(
    timbre: Timbre, cycles: NDArray[np.float64], step: NDArray[np.float64]
) -> NDArray[np.float64]:
    phase: NDArray[np.float64] = cycles % 1
    match timbre.wave:
        case "sine":
            return np.sin(2 * np.pi * phase)
        case "triangle":
            return np.asarray(4 * np.abs((phase + 0.75) % 1 - 0.5) - 1)
        case "saw":
            return _saw(phase, step)
        case "square":
            # The difference of two saws is a pulse with no constant offset, whatever the duty.
            pulse = _saw((phase - timbre.duty) % 1, step) - _saw(phase, step)
            return pulse / (2 * max(timbre.duty, 1 - timbre.duty))
        case _:
            place = cycles * _NOISE_STEPS_PER_CYCLE
            levels = np.random.PCG64(0).random_raw(int(place[-1]) + 2) / 2.0**63 - 1
            return np.interp(place, np.arange(len(levels)), levels)


def _saw(phase: NDArray[np.float64], step: NDArray[np.float64]) -> NDArray[np.float64]:
    """A saw with its jump rounded off (PolyBLEP), or high notes would alias into wrong ones."""
    after = np.maximum(1 - phase / step, 0)
    before = np.maximum(1 - (1 - phase) / step, 0)
    return np.asarray(2 * phase - 1 + after * after - before * before)


def _envelope(timbre: Timbre, time: NDArray[np.float64]) -> NDArray[np.float64]:
    length = time[-1]
    attack = max(timbre.attack, _SHORTEST_FADE)
    release = max(length / 2 if timbre.release is None else timbre.release, _SHORTEST_FADE)
    squeeze = min(1, length / (attack + release))
    rise, fall = time / (attack * squeeze), (length - time) / (release * squeeze)
    envelope: NDArray[np.float64] = np.minimum(np.minimum(rise, fall), 1)
    return envelope


def limited(signal: Signal) -> Signal:
    """The signal, turned down as a whole if it would clip."""
    peak = max(float(signal.max()), -float(signal.min()))
    return signal / np.float32(peak) if peak > 1 else signal
