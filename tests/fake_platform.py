"""A platform for the frame loop that has no window, no GL and no sound card."""

from PIL import Image

from engine.render.painter import Painter
from engine.runtime.live.loop import FrameLoop


class FakeVoice:
    def __init__(self, sound):
        self.sound, self.volume = sound, None
        self.playing = self.stopped = self.finished = False

    def play(self):
        self.playing = True

    def pause(self):
        self.playing = False

    def set_volume(self, volume):
        self.volume = volume

    def set_shape(self, left, right, pitch):
        self.shape = left, right, pitch

    def stop(self):
        self.playing, self.stopped = False, True


class FakeAudio:
    def __init__(self):
        self.voices = []

    def voice(self, sound, loop, steered):
        self.voices.append(FakeVoice(sound))
        return self.voices[-1]

    def heard(self):
        return [(voice.sound, voice.volume) for voice in self.voices if voice.playing]


class FakeRenderer:
    def __init__(self):
        self.painter, self.presented = Painter(), []

    def effect(self, source):
        pass

    def draw(self, frame):
        pass

    def present(self, frame, area):
        self.presented.append((frame, area))

    def screenshot(self, frame, scale=None):
        return Image.new("RGB", (frame.size[0] * scale, frame.size[1] * scale))


class FakePlatform:
    """A screen and its devices, with a loop for the driver."""

    def __init__(self, driver, size=(640, 360)):
        self.size, self.visible, self.fullscreens, self.swaps, self.now = size, True, [], 0, 100.0
        self.renderer, self.overlay, self.audio = FakeRenderer(), FakeRenderer(), FakeAudio()
        self.loop = FrameLoop(
            driver,
            screen=self,
            renderer=self.renderer,
            new_overlay=lambda: self.overlay,
            audio=self.audio,
            devices=self,
        )

    def connect(self, sink):
        self.sink = sink

    def set_fullscreen(self, fullscreen):
        self.fullscreens.append(fullscreen)

    def begin_drawing(self):
        pass

    def end_drawing(self):
        self.swaps += 1

    def frames(self, count=1, rate=60):
        """Run frames at that rate. Returns whether the run goes on."""
        for _ in range(count):
            going = self.loop.frame(self.now)
            self.now += 1 / rate
        return going
