"""What a game shows, and how it is steered, on a touch screen."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from engine.assets.colour import Colour, rgba
from engine.core.errors import BadValue
from engine.core.input import unknown_action


@dataclass(frozen=True, slots=True, kw_only=True)
class TouchControls:
    """The on-screen stick and buttons of a page on a touch screen, for `Game(touch=...)`.

    A tap on the picture is always a click.
    """

    steering: Literal["stick", "swipes"] | None = "stick"
    """A stick holds its directions. A swipe, anywhere on the screen, presses one once."""
    directions: tuple[str, str, str, str] = ("left", "right", "up", "down")
    """The actions for steering left, right, up and down."""
    buttons: Mapping[str, str] | None = None
    """A label for each action that gets a button. By default all but the directions and clicks."""
    colour: Colour = "white"
    opacity: float = 0.6
    scale: float = 1

    def __post_init__(self) -> None:
        rgba(self.colour)
        if self.steering not in ("stick", "swipes", None):
            raise BadValue(f"steering is 'stick', 'swipes' or None, not {self.steering!r}.")
        if isinstance(self.directions, str) or len(self.directions) != 4:
            raise BadValue("directions is four actions: for left, right, up and down.")
        if not isinstance(self.buttons, Mapping | None):
            raise BadValue("buttons gives each action a label. Write buttons={'action': 'Fire'}.")
        if not (0 <= self.opacity <= 1 and 0.5 <= self.scale <= 2):
            raise BadValue("opacity goes from 0 to 1, and scale from 0.5 to 2.")

    def check(self, actions: Mapping[str, tuple[str, ...]]) -> None:
        """Raise if these controls name an action that isn't among a game's."""
        for action in (*self.directions, *(self.buttons or ())):
            if action not in actions:
                raise unknown_action(action, actions)

    def labels(self, actions: Mapping[str, tuple[str, ...]]) -> Mapping[str, str]:
        """The label of each button, in a game with those actions."""
        if self.buttons is not None:
            return self.buttons
        return {
            action: action.replace("_", " ").capitalize()
            for action, controls in actions.items()
            if controls and action not in self.directions and "mouse:left" not in controls
        }
