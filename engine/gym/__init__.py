"""Any game as a Gymnasium environment. Importing this registers those of the installed games."""

try:
    import gymnasium  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "engine.gym needs Gymnasium. Install it with: pip install gymnasium", name=error.name
    ) from None

from engine.gym.env import GameEnv
from engine.gym.episode import Clone
from engine.gym.registry import register_installed

__all__ = ["Clone", "GameEnv"]

register_installed()
