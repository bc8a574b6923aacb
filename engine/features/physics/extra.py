"""Whether the extra `physics` is there."""

from functools import cache
from importlib.util import find_spec

from engine.core.errors import HesperError


@cache
def check_installed() -> None:
    """Say what to do if the library is missing."""
    if not find_spec("rapier3d"):
        raise HesperError(
            "RigidBody needs Hesper's extra physics, which doesn't run in a browser. "
            'In Hesper\'s folder, run: pip install ".[physics]"'
        )
