"""Passes what devices report to a driver, in the game's own terms."""

from collections.abc import Callable

from engine.render.letterbox import to_game
from engine.runtime.live.driver import Driver
from engine.runtime.live.seams import Screen

SCREENSHOT_KEY = "f12"


class InputRouter:
    """The `DeviceSink` of a frame loop.

    What the driver raises goes to `on_error`, since a platform's callback may swallow it.
    """

    def __init__(
        self,
        driver: Driver,
        screen: Screen,
        on_screenshot: Callable[[], None],
        on_error: Callable[[BaseException], None],
    ) -> None:
        self._driver, self._screen = driver, screen
        self._on_screenshot, self._on_error = on_screenshot, on_error
        self._held: dict[str, None] = {}

    def control(self, name: str, strength: float) -> None:
        """A key, button or stick has moved."""
        if name == SCREENSHOT_KEY:
            if strength:
                self._on_screenshot()
            return
        if not strength:
            self._held.pop(name, None)
        # Gamepads go on reporting without the focus.
        elif not name.startswith("pad"):
            self._held[name] = None
        self._pass_on(self._driver.control, name, strength)

    def type(self, text: str) -> None:
        """Text was typed."""
        self._pass_on(self._driver.type, text)

    def selection(self) -> str | None:
        """What is selected in the text field that is being edited, or None if there is none."""
        from engine.features.ui.text_field import edited_field

        field = edited_field(self._driver.sim.world)
        return field.selected if field else None

    def point(self, x: float, y: float) -> None:
        """The mouse is over this place, in the screen's real pixels from its top left."""
        place = to_game((x, y), self._screen.size, self._driver.sim.game.size)
        self._pass_on(self._driver.point, *place)

    def scroll(self, clicks: float) -> None:
        """The wheel has turned."""
        self._pass_on(self._driver.scroll, clicks)

    def release_all(self) -> None:
        """Let go of every key and mouse button."""
        for name in list(self._held):
            self.control(name, 0)

    def _pass_on(self, method: Callable[..., None], *arguments: object) -> None:
        try:
            method(*arguments)
        except BaseException as error:
            self._on_error(error)
