"""What the player has chosen about sound, the window and the controls."""

from dataclasses import dataclass, field

HOTKEYS = {"f10": "muted", "f11": "fullscreen"}
"""The setting that each of these keys toggles in every game."""


@dataclass(slots=True)
class Settings:
    """The player's choices. They take effect, and are kept, when passed to `world.store`.

    `volume` runs from 0 to 1, and so do `music_volume` and `effects_volume`, which it scales.
    `effect` switches the game's `Effect` on or off. `bindings` holds the controls of only those
    actions that the player has changed; the rest keep the game's own.
    `language` is a code such as "de", or empty for the system's. It only changes what is drawn,
    so digests leave it out, and a game's rules must not read it.
    """

    volume: float = 1.0
    muted: bool = False
    fullscreen: bool = False
    effect: bool = True
    bindings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    language: str = field(default="", metadata={"digest": False})
    music_volume: float = 1.0
    effects_volume: float = 1.0
