import pytest

from engine import Sound, SoundPlayed
from engine.runtime.live.mixer import MAX_COPIES, MAX_EFFECTS, MAX_LOOPS, Mixer
from tests.fake_platform import FakeAudio

BEEP, MUSIC = Sound.synth(seconds=1), Sound.tune("C4 E4")


class Rig(FakeAudio):
    def __init__(self):
        super().__init__()
        self.mixer = Mixer(self)

    def play(self, sound, volume):
        self.mixer.play(SoundPlayed(sound, volume))

    def loop(self, playing, paused=()):
        heard = [(SoundPlayed(sound, volume, True), (1, 0)) for sound, volume in playing.items()]
        self.mixer.loop(heard, [SoundPlayed(sound, 1, True) for sound in paused])

    def wait(self, seconds):
        for frame in range(round(seconds * 60)):
            self.mixer.begin_frame(frame / 60)


@pytest.fixture
def rig():
    return Rig()


def test_300_requests_in_a_frame_are_one_voice_at_the_loudest(rig):
    for count in range(300):
        rig.play(BEEP, 0.8 if count == 7 else 0.2)
    assert rig.heard() == [(BEEP, 0.8)]


def test_a_sound_overlaps_itself_up_to_a_limit(rig):
    for frame in range(20):
        rig.mixer.begin_frame(frame / 60)
        rig.play(BEEP, 1)
    assert [voice for voice in rig.voices if not voice.stopped] == rig.voices[-MAX_COPIES:]


def test_past_the_cap_the_oldest_effect_is_cut_and_never_the_music(rig):
    rig.loop({MUSIC: 1})
    sounds = [Sound.synth(pitch=100 + count) for count in range(300)]
    for sound in sounds:
        rig.play(sound, 1)
    assert [sound for sound, _ in rig.heard()] == [MUSIC, *sounds[-MAX_EFFECTS:]]
    rig.loop(dict.fromkeys(sounds, 1))
    rig.wait(0.1)
    assert len(rig.heard()) == MAX_EFFECTS + MAX_LOOPS


def test_finished_effects_are_let_go(rig):
    rig.play(BEEP, 1)
    rig.mixer.begin_frame(0.1)
    rig.mixer.begin_frame(0.9)
    assert rig.heard()
    rig.mixer.begin_frame(2)
    assert rig.voices[0].stopped


def test_a_loop_pauses_resumes_and_stops_without_restarting(rig):
    rig.loop({MUSIC: 1})
    rig.loop({Sound.tune("C4 E4"): 0.5})
    assert rig.heard() == [(MUSIC, 0.5)]
    rig.loop({}, [MUSIC, BEEP])
    assert rig.heard() == []
    rig.loop({MUSIC: 1}, [MUSIC])
    assert rig.heard() == [(MUSIC, 1)]
    rig.loop({})
    rig.wait(1)
    assert [voice.stopped for voice in rig.voices] == [True]


def test_the_players_volumes_change_what_is_playing(rig):
    rig.play(BEEP, 0.5)
    rig.loop({MUSIC: 1})
    rig.mixer.begin_frame(0, effects=0.5, music=0.2)
    assert rig.heard() == [(BEEP, 0.25), (MUSIC, 0.2)]
    rig.mixer.begin_frame(0, effects=0, music=0)
    rig.play(Sound.synth(), 1)
    assert rig.heard() == [(BEEP, 0), (MUSIC, 0)]


def test_a_sound_that_was_slow_to_decode_is_heard_to_its_end(rig):
    rig.play(BEEP, 1)
    rig.mixer.begin_frame(3)
    rig.mixer.begin_frame(3.9)
    assert rig.heard() == [(BEEP, 1)]


def test_stopping_stops_effects_and_loops(rig):
    rig.play(BEEP, 1)
    rig.loop({MUSIC: 1})
    rig.mixer.stop()
    assert [voice.stopped for voice in rig.voices] == [True, True]
