"""Finds what a game meant by a name that doesn't exist."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches
from types import FrameType
from typing import Any

# The words of other engines and of other dialects, which no likeness of letters would find.
_SYNONYMS = {
    "color": ("colour", "tint"),
    "colour": ("tint",),
    "background_color": ("background",),
    "width": ("w", "size"),
    "height": ("h", "size"),
    "size": ("scale",),
    "font_size": ("scale",),
    "opacity": ("alpha",),
    "z": ("layer",),
    "angle": ("degrees",),
    "frequency": ("pitch",),
    "duration": ("seconds",),
    "delta_time": ("dt",),
    "delta": ("dt",),
    "magnitude": ("length",),
    "create_entity": ("spawn",),
    "destroy": ("despawn",),
    "kill": ("despawn",),
    "delete_entity": ("despawn",),
    "get_component": ("get",),
    "get_components": ("query",),
    "add_component": ("add",),
    "remove_component": ("remove",),
    "colliderect": ("overlaps",),
    "collidepoint": ("contains",),
    "vector": ("Vec",),
    "vector2": ("Vec",),
    "surface": ("Image",),
    "texture": ("Image",),
    "draw_text": ("Text",),
}


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The public name that was most likely meant, if one stands out."""
    by_letters = {other.lower(): other for other in sorted(known) if not other.startswith("_")}
    for word in (name, *_SYNONYMS.get(name.lower(), ())):
        if by_letters.get(word.lower(), name) != name:
            return by_letters[word.lower()]
    by_letters.pop(name.lower(), None)
    close = get_close_matches(name.lower(), by_letters, n=1, cutoff=0.65)
    return by_letters[close[0]] if close else None


def engine_names() -> list[str]:
    """All that a game may import from `engine`."""
    return list(sys.modules["engine"].__all__)


def named(qualified: str, frame: FrameType) -> Any:
    """What one of Python's messages means by a name such as `Text.__init__`, or else None."""
    first, *rest = qualified.rpartition("<locals>.")[2].split(".")
    engine = [vars(module) for name, module in list(sys.modules.items()) if name[:7] == "engine."]
    if first in engine_names():
        engine.insert(0, {first: getattr(sys.modules["engine"], first)})
    for scope in (frame.f_locals, frame.f_globals, *engine):
        found = scope.get(first)
        for part in rest:
            found = getattr(found, part, None)
        if callable(found) and getattr(found, "__qualname__", None) == qualified:
            return found
    return None
