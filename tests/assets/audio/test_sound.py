import pickle
import random

import numpy as np
import pytest
import soundfile

from engine.assets.audio import sound as sound_module
from engine.assets.audio.sound import Sound
from engine.core.errors import BadFile, BadType, BadValue

WAVES = ["square", "triangle", "saw", "sine", "noise"]


def pitch_of(sound, start=0, end=None):
    part = sound.samples[int(start * sound.rate) : end and int(end * sound.rate), 0]
    return np.abs(np.fft.rfft(part, sound.rate)).argmax()


def save(path, rate=22050, channels=1, seconds=0.5, **options):
    wave = 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)
    soundfile.write(path, np.column_stack([wave] * channels), rate, **options)
    return path


@pytest.mark.parametrize("wave", WAVES[:4])
def test_a_tone_has_its_pitch_and_length(wave):
    sound = Sound.synth(wave, "A5", 0.25)
    assert pitch_of(sound) == pytest.approx(880, abs=2)
    assert sound.seconds == 0.25
    assert sound.samples.shape == (sound.rate // 4, 1)


@pytest.mark.parametrize("wave", WAVES)
def test_default_tones_are_about_as_loud_as_each_other(wave):
    assert 0.08 < Sound.synth(wave).samples.std() / 32767 < 0.22


def test_any_tone_starts_and_ends_silent_and_never_clips():
    chance = random.Random(1)
    for _ in range(200):
        sound = Sound.synth(
            chance.choice(WAVES),
            chance.choice([1, 55, 440, 20_000]),
            chance.choice([0.001, 0.01, 0.1]),
            to=chance.uniform(1, 20_000),
            volume=1,
            attack=chance.choice([0, 0.01, 5]),
            release=chance.choice([None, 0, 5]),
            duty=chance.uniform(0.01, 0.99),
            vibrato=chance.choice([0, 24]),
        )
        assert sound.samples[0, 0] == sound.samples[-1, 0] == 0
        assert np.abs(sound.samples.astype(int)).max() < 30_000


def test_a_slide_ends_at_its_target():
    sound = Sound.synth("sine", 400, 2, to=800, release=0)
    assert pitch_of(sound, 0, 0.05) == pytest.approx(400, abs=10)
    assert pitch_of(sound, 1.95) == pytest.approx(800, abs=15)


def test_vibrato_bends_both_ways():
    sound = Sound.synth("sine", 440, 1, vibrato=12, vibrato_rate=1, release=0)
    assert pitch_of(sound, 0.23, 0.27) == pytest.approx(880, abs=10)
    assert pitch_of(sound, 0.73, 0.77) == pytest.approx(220, abs=10)


def test_duty_is_the_part_of_a_cycle_that_is_high():
    samples = Sound.synth("square", 100, 1, duty=0.25).samples
    assert (samples > 0).mean() == pytest.approx(0.25, abs=0.01)
    assert abs(samples.mean()) < 10


def test_a_tune_plays_notes_rests_and_chords_in_time():
    tune = Sound.tune("A4 - | Bb4:2 A3+A5:1/2", tempo=120, wave="sine")
    assert tune.seconds == 2.25
    assert pitch_of(tune, 0, 0.5) == 440
    assert not tune.samples[tune.rate // 2 : tune.rate].any()
    assert pitch_of(tune, 1, 2) == 466
    chord = np.abs(np.fft.rfft(tune.samples[2 * tune.rate :, 0], tune.rate))
    assert min(chord[220], chord[880]) > 50 * chord[440]


def test_voices_of_different_note_lengths_stay_in_step():
    assert Sound.tune("C4:1/3 " * 300, 133).seconds == Sound.tune("C4:100", 133).seconds


def test_a_chain_is_its_parts_end_to_end():
    first, second = Sound.synth("saw"), Sound.synth("noise")
    joined = np.concatenate([first.samples, second.samples])
    assert np.array_equal(Sound.chain(first, second).samples, joined)


def test_a_mix_adds_its_parts_and_is_turned_down_rather_than_clipped():
    tone = Sound.synth("sine", volume=1)
    assert Sound.mix(tone, Sound.synth(seconds=1)).seconds == 1
    scaled = tone.samples * (32767 / np.abs(tone.samples).max())
    assert np.allclose(Sound.mix(tone, tone, tone).samples, scaled, atol=2)


def test_files_and_tones_of_different_rates_join(tmp_path):
    sound = Sound.chain(Sound.load(save(tmp_path / "a.wav", 8000, 2)), Sound.synth("sine", 880, 1))
    assert sound.samples.shape == (66150, 2)
    assert (pitch_of(sound, 0, 0.5), pitch_of(sound, 0.5)) == (440, 880)


def test_a_chain_can_grow_in_a_loop_but_nesting_has_a_limit():
    sound = blip = Sound.synth(seconds=0.01)
    for _ in range(49):
        sound = Sound.chain(sound, blip)
    assert sound == Sound.chain(*[blip] * 50)
    with pytest.raises(BadValue, match="16 deep"):
        for _ in range(9):
            sound = Sound.chain(Sound.mix(sound, blip), blip)


def test_nothing_is_synthesised_until_the_samples_are_read(monkeypatch):
    monkeypatch.setattr(sound_module, "tone", None)
    monkeypatch.setattr(sound_module, "play_notes", None)
    sound = Sound.mix(Sound.synth(seconds=600), Sound.tune("C4"))
    assert Sound.from_bytes(sound.to_bytes()).key == sound.key
    assert repr(sound) == "<Sound mix of 2 starting with square 440 Hz, 600 s>"


def test_equal_recipes_are_equal_sounds():
    assert Sound.synth(pitch="A4", seconds=1) == Sound.synth(pitch=np.float32(440), seconds=1.0)
    assert Sound.tune("C4 | E4\n") == Sound.tune("C4 E4")
    assert Sound.synth() != Sound.synth(volume=0.4)


def test_every_kind_survives_a_save(tmp_path):
    kinds = [Sound.synth("noise", "C#3", to=90), Sound.tune("C4 -")]
    kinds.append(Sound.load(save(tmp_path / "a.ogg")))
    for sound in (*kinds, Sound.chain(Sound.mix(*kinds), *kinds)):
        copy = pickle.loads(pickle.dumps(sound))
        assert copy == sound
        assert np.array_equal(copy.samples, sound.samples)
        assert not copy.samples.flags.writeable


def test_damaged_bytes_are_refused_or_are_some_sound():
    chance, refused = random.Random(2), 0
    for _ in range(500):
        data = bytearray(Sound.mix(Sound.synth(), Sound.tune("C4 E4")).to_bytes())
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert Sound.from_bytes(bytes(data)).seconds > 0
        except BadValue:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Sound.synth("sin"), BadValue, "Did you mean 'sine'"),
        (lambda: Sound.synth(440), BadValue, "no wave called 440"),
        (lambda: Sound.synth(pitch="H2"), BadValue, "'H2' isn't a note"),
        (lambda: Sound.synth(to=0), BadValue, "pitch must be from 1"),
        (lambda: Sound.synth(seconds=float("nan")), BadValue, "seconds must be"),
        (lambda: Sound.synth(volume="loud"), BadType, "volume must be a number"),
        (lambda: Sound.tune("C4 E4:x"), BadValue, "Note 2 of the tune, 'E4:x'"),
        (lambda: Sound.tune("C4:1/0"), BadValue, "length in beats"),
        (lambda: Sound.tune(" | "), BadValue, "needs 1 to"),
        (lambda: Sound.tune("C4:9999"), BadValue, "600 seconds at most"),
        (lambda: Sound.tune(["C4"]), BadType, "one string"),
        (lambda: Sound.mix(), BadValue, "at least one"),
        (lambda: Sound.chain([Sound.synth()]), BadType, "not a list"),
        (lambda: Sound("jump.wav"), BadType, "Sound.load"),
    ],
)
def test_mistakes_fail_at_the_call(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.parametrize(("rate", "channels"), [(11025, 1), (48000, 2)])
@pytest.mark.parametrize(
    ("name", "subtype"),
    [
        *(("a.wav", kind) for kind in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")),
        ("Thème 1.OGG", "VORBIS"),
        ("a.mp3", "MPEG_LAYER_III"),
    ],
)
def test_every_format_loads_the_same(tmp_path, name, subtype, rate, channels):
    path = save(tmp_path / name, rate, channels, subtype=subtype)
    sound = Sound.load(path)
    assert (sound.rate, sound.samples.shape[1]) == (rate, channels)
    assert sound.seconds == pytest.approx(0.5, abs=0.01)
    assert pitch_of(sound) == 440
    assert sound.samples.std() / 32767 == pytest.approx(0.354, abs=0.03)
    assert sound.to_bytes() == path.read_bytes()
    assert Sound.load(str(path)) is sound


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "Can't find"),
        (lambda path: path.write_bytes(b""), "WAV, OGG or MP3"),
        (lambda path: path.write_text("<html>Not found</html>"), "a web page"),
        (lambda path: save(path, seconds=0), "empty"),
        (lambda path: save(path, channels=6), "6 channels"),
        (lambda path: save(path, rate=10, seconds=601), "lasts 601 seconds"),
        (lambda path: save(path, seconds=30), "over 1 MiB"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, monkeypatch, write, message):
    monkeypatch.setattr(sound_module, "MAX_BYTES", 2**20)
    write(tmp_path / "boom.wav")
    with pytest.raises(BadFile, match=message) as caught:
        Sound.load(tmp_path / "boom.wav")
    assert "boom.wav" in str(caught.value)


@pytest.mark.parametrize("name", ["a.wav", "a.ogg", "a.mp3"])
def test_a_file_cut_short_plays_what_it_has_or_is_refused_quietly(tmp_path, capfd, name):
    data = save(tmp_path / name, seconds=3).read_bytes()
    for size in range(10, len(data), len(data) // 9):
        path = tmp_path / f"{size}{name}"
        path.write_bytes(data[:size])
        try:
            assert len(Sound.chain(Sound.load(path), Sound.synth()).samples)
        except BadFile as error:
            assert path.name in str(error)
    assert capfd.readouterr().err == ""
