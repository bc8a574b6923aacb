"""The GL functions and constants that the renderer calls, which its platform hands in."""

from types import ModuleType
from typing import Any

gl: Any = ModuleType("gl")
"""Empty until `use`. It is a module because Python looks a module's names up fastest."""


def use(functions: object) -> None:
    """Draw through an object that has GL's names as C spells them: `glClear`, `GL_BLEND`."""
    for name in dir(functions):
        if name.startswith(("gl", "GL")):
            setattr(gl, name, getattr(functions, name))
