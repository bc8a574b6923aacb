"""Works out which new asset takes the place of each old one after a reload.

Entities hold images, not file names, and often a piece cut from a sheet. So the old and the new
code's values are walked side by side, and assets that stand in the same place are paired.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.assets.asset import Asset
from engine.assets.images.image import Image
from engine.core.errors import BadFile
from engine.core.world import World

PICTURES = frozenset((".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp"))

_DEEPEST = 30


class Swaps:
    """Old assets and their successors. One that has two different successors is left as it is."""

    def __init__(self, modules: set[str]) -> None:
        self._modules = modules
        self._by_identity: dict[int, list[Asset]] = {}
        self._by_content: dict[Asset, list[Asset]] = {}
        self._seen: dict[tuple[int, int], object] = {}

    def successor(self, old: Asset) -> Asset:
        """The asset to hold from now on."""
        found = self._by_identity.get(id(old)) or self._by_content.get(old)
        return found[0] if found and len(set(found)) == 1 else old

    def pair(self, old: Any, new: Any, depth: int = 0) -> None:
        """Pair the assets within two values that have the same shape."""
        kind = type(old)
        if kind.__name__ != type(new).__name__ or (id(old), id(new)) in self._seen:
            return
        if isinstance(old, Image) and old.base and new.base:
            self.pair(old.base, new.base)
        elif isinstance(old, Asset):
            self._seen[id(old), id(new)] = old, new
            self._by_identity.setdefault(id(old), []).append(new)
            self._by_content.setdefault(old, []).append(new)
        elif depth < _DEEPEST and (ours := self._contents(old)):
            self._seen[id(old), id(new)] = old, new
            theirs = self._contents(new)
            if not isinstance(old, list | tuple) or len(ours) == len(theirs):
                for key in ours.keys() & theirs.keys():
                    self.pair(ours[key], theirs[key], depth + 1)

    def pair_worlds(self, old: World, new: World) -> None:
        """Pair the assets in what one scene made before the reload, and makes now."""
        self.pair(by_name(old._resources), by_name(new._resources))
        ours, theirs = ([by_name(c) for c in w._context.entities.values()] for w in (old, new))
        # With an entity more or fewer, the others no longer line up.
        if [set(parts) for parts in ours] == [set(parts) for parts in theirs]:
            self.pair(ours, theirs)

    def _contents(self, value: Any) -> Mapping[Any, Any]:
        if isinstance(value, Mapping):
            # A key whose class is the game's own is new too, so it is matched by how it reads.
            return {key if type(key) in (str, int) else repr(key): v for key, v in value.items()}
        if isinstance(value, list | tuple):
            return dict(enumerate(value))
        home = type(value).__module__
        if home in self._modules or home.startswith(("engine.assets", "engine.features")):
            slots = (n for kind in type(value).__mro__ for n in vars(kind).get("__slots__", ()))
            held = {name: getattr(value, name, None) for name in slots if name[:2] != "__"}
            return held | dict(getattr(value, "__dict__", {}))
        return {}


def by_name(values: Mapping[type, Any]) -> dict[str, Any]:
    """Components or resources by the names of their types, which outlast a reload."""
    return {kind.__qualname__: value for kind, value in values.items()}


def pictures_in(files: set[Path]) -> dict[Path, Image]:
    """The image in each of those files that has one now."""
    pictures = {}
    for file in files:
        if file.suffix.lower() in PICTURES:
            with suppress(BadFile):
                pictures[file] = Image.load(file)
    return pictures
