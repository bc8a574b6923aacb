"""What a platform gives the frame loop. The desktop, a page and a test each bring their own."""

from typing import Any, Protocol

from engine.assets.audio.sound import Sound
from engine.core.controls import ControlSink
from engine.render.frame import Frame
from engine.render.letterbox import Size
from engine.render.painter import Painter


class FrameRenderer(Protocol):
    """Turns frames into pixels."""

    painter: Painter

    def effect(self, source: str) -> object:
        """Make a screen effect ready. It raises if the source is wrong."""

    def draw(self, frame: Frame) -> None:
        """Draw the frame at its own resolution."""

    def present(self, frame: Frame, area: tuple[int, int, int, int]) -> None:
        """Scale the drawn frame into an area of the screen, measured from the bottom left."""

    def screenshot(self, frame: Frame, scale: float | None = None) -> Any:
        """The drawn frame as a picture; with a scale, enlarged through its effect."""


class Screen(Protocol):
    """A window or a canvas."""

    @property
    def size(self) -> Size:
        """In real pixels."""

    @property
    def visible(self) -> bool:
        """False while it is minimised or hidden, when nothing is drawn."""

    def set_fullscreen(self, fullscreen: bool) -> None:
        """Fill the display, or go back. It is called only when the setting changes."""

    def begin_drawing(self) -> None:
        """Direct the renderers at this screen."""

    def end_drawing(self) -> None:
        """Show what was drawn."""


class Voice(Protocol):
    """One playing of a sound. It is silent until `play`."""

    @property
    def finished(self) -> bool:
        """Whether it is known to have played to its end."""

    def play(self) -> None:
        """Start, or go on from where it was paused."""

    def pause(self) -> None:
        """Fall silent, and keep the place."""

    def set_volume(self, volume: float) -> None:
        """From 0 to 1."""

    def set_shape(self, left: float, right: float, pitch: float) -> None:
        """Each side's gain, from 0 to 1, and how fast it plays. All are 1 at first."""

    def stop(self) -> None:
        """End for good, and free what it holds."""


class AudioOutput(Protocol):
    """Makes voices. Which sounds play, and how loud, is the mixer's business."""

    def voice(self, sound: Sound, loop: tuple[int, int, int] | None, steered: bool) -> Voice | None:
        """A new voice, or None if nothing could be heard now.

        `loop` is from `loop_frames`. The shape of a `steered` voice must follow changes promptly.
        """


class DeviceSink(ControlSink, Protocol):
    """What a keyboard, a mouse and gamepads report to."""

    def point(self, x: float, y: float) -> None:
        """The mouse is over this place, in the screen's real pixels from its top left."""

    def scroll(self, clicks: float) -> None:
        """The wheel has turned, perhaps by a fraction. Away from the player is positive."""

    def release_all(self) -> None:
        """The focus has gone, and with it the news of whatever keys and buttons were down."""


class Devices(Protocol):
    """The keyboard, the mouse and gamepads."""

    def connect(self, sink: DeviceSink) -> None:
        """Report to the sink from now on, between frames."""
