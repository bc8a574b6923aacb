"""The environments that installed games offer, through the entry-point group `hesper.gym`."""

from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

import gymnasium

from engine.gym.env import GameEnv


def make(preset: str, **options: Any) -> GameEnv:
    """An environment from the `module:name` of a dict of arguments, which `options` override."""
    return GameEnv(**{**resolve_name(preset), **options})


# Gymnasium looks here for the render modes.
make.metadata = GameEnv.metadata  # type: ignore[attr-defined]


def register_installed() -> None:
    """Give each entry point the id `Hesper/NAME`. No game is imported until it is made."""
    for entry in entry_points(group="hesper.gym"):
        gymnasium.register(
            f"Hesper/{entry.name}", f"{__name__}:make", kwargs={"preset": entry.value}
        )
