"""What a page sends to the speakers, recorded sample by sample; and a page in German."""

import numpy as np
import pytest
import soundfile
from pytest import approx

from tests.backend.web.players import Player
from tests.recorded_speakers import RATE, level, levels, sharpest_step

pytestmark = pytest.mark.slow

GAME = """
from engine import Game, Position, Sound, Text, options_screen, tr

HUM, TRACK = Sound.load("hum.wav"), Sound.load("track.ogg")

def level(world):
    world.spawn(Position(160, 90), Text(tr("{n} cave", "{n} caves", n=2)))
    world.add_systems(lambda world: world.input.pressed("pause") and world.push(options_screen))

game = Game("Echo", level, translations="locales")
"""
GERMAN = 'msgid "{n} cave"\nmsgid_plural "{n} caves"\nmsgstr[0] "Höhle"\nmsgstr[1] "{n} Höhlen"\n'
# The audio thread keeps the samples, so that a busy page loses none. The whole of a long file is
# held back until the test lets it go.
RECORDER = """
const Context = AudioContext, connect = AudioNode.prototype.connect;
const worklet = `registerProcessor("tape", class extends AudioWorkletProcessor {
    process([input]) { if (input.length) this.port.postMessage(input); return true; }
});`;
window.tape = [];
window.AudioContext = class extends Context {
    constructor() {
        super({sampleRate: 44100});
        const url = URL.createObjectURL(new Blob([worklet], {type: "text/javascript"}));
        this.audioWorklet.addModule(url).then(() => {
            window.ear = new AudioWorkletNode(this, "tape");
            ear.port.onmessage = (event) => tape.push(event.data);
            connect.call(ear, this.destination);
        });
    }
    async decodeAudioData(bytes) {
        const whole = bytes.byteLength > 200000;
        if (whole) await new Promise((go) => { window.letGo = go; });
        const buffer = await super.decodeAudioData(bytes);
        window.decoded = whole;
        return buffer;
    }
};
AudioNode.prototype.connect = function (to, ...rest) {
    return connect.call(this, to === this.context.destination ? ear : to, ...rest);
};
"""
SMOOTH = 0.5 * 2 * np.pi * 200 / RATE


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("echo")
    (folder / "locales").mkdir()
    (folder / "locales/de.po").write_text(GERMAN, "utf-8")
    (folder / "echo.py").write_text(GAME)
    wave = 0.5 * np.sin(2 * np.pi * 200 * np.arange(RATE) / RATE)
    soundfile.write(folder / "hum.wav", wave, RATE)
    with soundfile.SoundFile(folder / "track.ogg", "w", RATE, 2) as track:
        for _ in range(180):
            track.write(np.column_stack((wave, wave)))
    return folder / "echo.py"


def test_sound_and_language(visit, echo):
    seen = visit(echo, "icon.png", viewport={"width": 320, "height": 180}, locale="de-AT")
    page = seen.page
    page.add_init_script(RECORDER)
    page.goto(page.url.removesuffix("icon.png"))
    me = Player(page)
    # The browser looked for a favicon while it showed the icon.
    seen.errors[:] = [error for error in seen.errors if "404" not in error]
    me.press("KeyX")
    page.wait_for_function("window.ear")
    me.python("from echo import HUM, TRACK\nworld = sim.world")

    def wait_for_sound(seconds):
        blocks = page.evaluate("tape.length") + seconds * RATE / 128
        page.wait_for_function(f"tape.filter(([left]) => left.some(Boolean)).length > {blocks}")

    def recording():
        """The tape so far, from its first sound to its last. It is then wiped."""
        sides = page.evaluate("[0, 1].map(i => tape.flatMap(block => [...block[i]]))")
        samples = np.array(sides).T
        first, *_, last = np.flatnonzero(samples.any(axis=1))
        me.python("_ = world.stop(HUM), world.stop(TRACK)")
        me.wait(45)
        page.evaluate("tape.length = 0")
        return samples[first:last]

    me.python("_ = world.play(HUM, loop=(0.2013, 0.3038), pan=0.5, pitch=1.5)")
    wait_for_sound(1)
    heard = recording()
    assert level(heard[: RATE // 10], 300) == approx((0.354, 0.5), abs=0.01)
    assert np.abs(heard[-RATE // 10 :]).max() > 0.49
    assert sharpest_step(heard) < 1.3 * 1.5 * SMOOTH

    me.python("_ = world.play(HUM, loop=True, fade=3)")
    wait_for_sound(3.5)
    rising = levels(recording()[: int(3.4 * RATE)], 200)
    assert (rising[0], rising[-1]) == approx((0, 0.5), abs=0.1)
    assert ((rising > 0.1) & (rising < 0.45)).sum() > 8
    assert np.diff(rising).min() > -0.005

    me.python("_ = world.play(TRACK, loop=True)")
    wait_for_sound(0.2)
    assert not page.evaluate("decoded")
    page.evaluate("letGo()")
    page.wait_for_function("decoded")
    wait_for_sound(0.5)
    assert sharpest_step(recording()[RATE // 10 :]) < 1.3 * SMOOTH

    words = "from engine.features.language import translated\nfrom engine import Text\n"
    words += "translated(world, world.single(Text)[1].text)"
    assert me.python(words) == "2 Höhlen"
    me.picture("german")
    me.press("Escape")
    for key in *["ArrowDown"] * 5, "ArrowRight":
        me.press(key)
    assert me.python(words) == "2 caves"
    assert seen.errors == []
