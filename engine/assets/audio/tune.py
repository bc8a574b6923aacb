"""Short tunes written as text: "C4 E4 G4:2 - | C4+E4+G4:1/2"."""

import re
from typing import NamedTuple

import numpy as np

from engine.assets.audio.synth import Signal, Timbre, frames, hertz, limited, tone
from engine.core.errors import BadType, BadValue

MAX_NOTES = 10_000
MAX_CHORD = 8

_BEATS = re.compile(r"(\d{1,4}(?:\.\d+)?|\.\d+)(?:/([1-9]\d{0,3}))?")
_SHORTEST_NOTE = 0.001


class Note(NamedTuple):
    """Pitches that sound together (none for a rest) from one sample up to another."""

    pitches: tuple[float, ...]
    start: int
    end: int


def split_notes(text: str) -> list[str]:
    """The words of a tune, without its bar lines."""
    if not isinstance(text, str):
        raise BadType(f"A tune is one string, such as 'C4 E4 G4:2', not {type(text).__name__}.")
    words = text.replace("|", " ").split()
    if not 1 <= len(words) <= MAX_NOTES:
        raise BadValue(f"A tune needs 1 to {MAX_NOTES:,} notes, not {len(words):,}: 'C4 E4 G4:2'.")
    return words


def read_notes(words: list[str], tempo: float) -> list[Note]:
    """Each word's pitches and place in time. Raises `BadValue` naming the first bad word."""
    notes = []
    beat = 0.0
    for place, word in enumerate(words, 1):
        try:
            pitches, beats = _read_word(word, tempo)
        except BadValue as error:
            raise BadValue(f"Note {place} of the tune, {word!r}: {error}") from None
        # Rounding the running total, not each length, keeps the voices of a mix in step.
        notes.append(Note(pitches, frames(beat * 60 / tempo), frames((beat + beats) * 60 / tempo)))
        beat += beats
    return notes


def _read_word(word: str, tempo: float) -> tuple[tuple[float, ...], float]:
    chord, colon, length = word.partition(":")
    written = _BEATS.fullmatch(length if colon else "1")
    beats = float(written[1]) / int(written[2] or 1) if written else 0
    if beats * 60 / tempo < _SHORTEST_NOTE:
        raise BadValue("Give the length in beats after the colon: C4:2, C4:0.5 or C4:1/3.")
    names = [] if chord == "-" else chord.split("+")
    if len(names) > MAX_CHORD:
        raise BadValue(f"A chord has {MAX_CHORD} notes at most.")
    return tuple(map(hertz, names)), beats


def play_notes(notes: list[Note], timbre: Timbre) -> Signal:
    """The samples of a whole tune."""
    signal = np.zeros(notes[-1].end, np.float32)
    tones: dict[tuple[float, int], Signal] = {}
    for pitches, start, end in notes:
        for pitch in pitches:
            key = pitch, end - start
            if key not in tones:
                tones[key] = tone(timbre, pitch, pitch, end - start)
            # A chord is as loud as one note.
            signal[start:end] += tones[key] / len(pitches) ** 0.5
    return limited(signal)
