"""What each operating system needs on top of pyglet. This is what they have in common."""

from collections.abc import Callable
from typing import Any


class Quirks:
    """Looks after one pyglet window, from just after it opens until `close`.

    `end_now` is called, between ticks, when the system is about to end the process and won't wait
    for another frame.
    """

    wheel_direction = 1
    """What turns pyglet's scrolling into clicks away from the player."""

    def __init__(self, window: Any, end_now: Callable[[], None]) -> None:
        self.window, self.end_now = window, end_now

    def loop_interval(self) -> float | None:
        """What to give `pyglet.app.run`."""
        return None

    def set_fullscreen(self, fullscreen: bool) -> None:
        """Fill the display, or go back to the window as it was."""
        self.window.set_fullscreen(fullscreen)

    def close(self) -> None:
        """Close the window."""
        self.window.close()
