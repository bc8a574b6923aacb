"""The errors that the engine raises on purpose."""

from collections.abc import Iterable


class HesperError(Exception):
    """A mistake in a game or its files. The message is one line: the cause, then the cure."""


class BadValue(HesperError, ValueError):
    """A call was given something that it can't use."""


class BadType(HesperError, TypeError):
    """A call was given the wrong kind of thing, such as a class in place of an instance."""


class NotFound(HesperError, LookupError):
    """An entity, component, resource or name doesn't exist."""


class BadFile(HesperError):
    """A file is missing, broken or past a limit. The message names the file."""


class NoDisplay(HesperError):
    """This machine can't open a window or has no OpenGL."""


def choices(name: str, known: Iterable[str]) -> str:
    """The cure for an unknown name: the nearest known one, or else all of them."""
    from difflib import get_close_matches

    names = sorted(known)
    if near := get_close_matches(str(name), names, n=1):
        return f"Did you mean {near[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."
