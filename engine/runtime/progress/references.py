"""Assets by reference: the clues that a save keeps to each, and following them."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, cast
from weakref import ref

from engine.assets.asset import Asset
from engine.assets.images.mask import Mask
from engine.assets.origins import RECIPES, Origin, origin_of
from engine.assets.paths import loaded_files
from engine.core.errors import BadFile, HesperError
from engine.runtime.codec.document import AssetReference
from engine.runtime.codec.names import find_type, home_folder, load_engine
from engine.runtime.graph.constants import Constants
from engine.runtime.graph.index import Node

_CALL, _ASSET, _TUPLE, _DICT, _PATH = range(5)
_KEY_BYTES = 6
_SMALL = 4096
"""A component's own asset that a scene made keeps its content too, if that is no more bytes than
this. A patch may spawn the entity differently, but a place deeper down, as a tile's, stays."""
_MOST_REBUILT = 1 << 29


_own_files_only = ContextVar("own_files_only", default=False)


@contextmanager
def own_files_only() -> Iterator[None]:
    """Meanwhile, documents are another machine's, and may name only files where the game's are."""
    token = _own_files_only.set(True)
    try:
        yield
    finally:
        _own_files_only.reset(token)


class NotReferable(Exception):
    """An origin has an argument that has gone, or that a file can't hold."""


@dataclass(frozen=True, slots=True)
class Gone:
    """Stands for an asset that the game no longer has. It is an error if the state keeps it."""

    cause: str


def clues_to(
    asset: Asset, constants: Constants, node: Node | None, index_of: Callable[[Asset], int]
) -> dict[str, Any]:
    """How to find an asset again. `node` is its place in the scene, if it has one."""
    clues: dict[str, Any] = {}
    origin = origin_of(asset)
    if place := constants.place_of(asset):
        clues["module"] = place
    elif node:
        clues["scene"] = node.place
    if origin and (origin.file or not place):
        try:
            clues["origin"] = origin_tree(origin, constants, index_of)
        except NotReferable:
            origin = None
    if "origin" not in clues and not place:
        if not node:
            clues["content"] = asset.to_bytes()
        elif len(node.place) <= 2 and len(content := asset.to_bytes()) <= _SMALL:
            clues["content"] = content
    if not clues.keys() & {"origin", "content"}:
        clues["key"] = _key(asset)
    return clues


def difference(mask: Mask, whole: Mask, whole_index: int) -> dict[str, Any]:
    """The clues to a mask that play carved from the shape of a picture."""
    erased, added = whole.erase(mask), mask.erase(whole)
    return {"carved": [whole_index, erased.to_bytes(), added.to_bytes() if added.count() else None]}


def origin_tree(part: Any, constants: Constants, index_of: Callable[[Asset], int]) -> Any:
    """An origin, or one of its arguments, as plain data."""

    def tree(part: Any) -> Any:
        return origin_tree(part, constants, index_of)

    if type(part) is Origin:
        return [_CALL, part.recipe, tree(part.options or {}), *map(tree, part.arguments)]
    if type(part) is ref and (asset := part()) is not None:
        return [_ASSET, index_of(asset)]
    if isinstance(part, tuple | list):
        return [_TUPLE, *map(tree, part)]
    if isinstance(part, dict):
        return [_DICT, *map(tree, chain.from_iterable(part.items()))]
    if isinstance(part, Path):
        inside = [f for f in _folders(constants) if part.is_relative_to(f)]
        return [_PATH, (part.relative_to(inside[0]) if inside else part).as_posix()]
    if type(part) not in (type(None), bool, int, float, str):
        raise NotReferable
    return part


class AssetFinder:
    """Finds the assets of the installed game that one document's references stand for."""

    def __init__(self, constants: Constants, thing: Callable[[int], Any]) -> None:
        self._constants, self._thing = constants, thing
        self._calls: dict[str, Any] = {}
        self._known: dict[tuple[type, int], dict[bytes, Asset]] = {}
        self._rebuilt = 0

    def find(
        self, reference: AssetReference, placed: Any, trusted: bool, made: Iterable[Node]
    ) -> Asset | Gone:
        """The asset for a reference.

        `placed` is what the scene now has at the asset's place, and `trusted` whether that part of
        the scene is the one that was saved. `made` is all else that the scene made.
        """
        kind, clues = reference
        in_module = self._constants.at(clues["module"]) if "module" in clues else None
        successor = next((a for a in (in_module, trusted and placed) if type(a) is kind), None)
        rebuilt = self._rebuild(reference)
        if isinstance(rebuilt, Asset):
            if successor is None and not clues.keys() & {"module", "scene", "content"}:
                return rebuilt
            if rebuilt is in_module or rebuilt is placed:
                return cast(Asset, rebuilt)
        key = _key(rebuilt) if isinstance(rebuilt, Asset) else clues.get("key")
        if successor is not None and _key(successor) == key:
            return successor
        # One that the game still has elsewhere is unchanged, and has only been moved.
        found = self._by_key(kind, made).get(key) or successor or rebuilt  # type: ignore[arg-type]
        return placed if isinstance(found, Gone) and type(placed) is kind else found

    def twin_of(self, asset: Asset, made: Iterable[Node]) -> Asset:
        """The game's own asset with that content, or else the asset itself."""
        return self._by_key(type(asset), made).get(_key(asset), asset)

    def follow(self, tree: Any, fresh: bool = False) -> Any:
        """What `origin_tree` described, made from the files as they are now.

        With `fresh` it is made again even if it has been, for play to change.
        """
        if type(tree) is not list:
            return tree
        tag, *rest = tree
        if tag == _CALL:
            if (call := repr(tree)) not in self._calls or fresh:
                self._calls[call] = self._call(rest[0], *map(self.follow, rest[1:]))
            return self._calls[call]
        if tag == _ASSET:
            if isinstance(asset := self._thing(rest[0]), Gone):
                raise BadFile(asset.cause)
            return asset
        if tag == _PATH:
            places = [folder / rest[0] for folder in _folders(self._constants)]
            if _own_files_only.get():
                places = [place for place in places if self._is_own(place)]
            if found := next(filter(os.path.exists, places), None):
                return found
            raise BadFile(f"it needs the file {rest[0]!r:.200}, which has gone")
        parts = tuple(map(self.follow, rest))
        return parts if tag == _TUPLE else dict(zip(parts[::2], parts[1::2], strict=True))

    def _rebuild(self, reference: AssetReference) -> Asset | Gone:
        kind, clues = reference
        try:
            if "carved" in clues:
                picture, erased, added = clues["carved"]
                mask = Mask.from_image(self.follow([_ASSET, picture])).erase(
                    Mask.from_bytes(erased)
                )
                made: Any = mask.union(Mask.from_bytes(added)) if added else mask
            elif "origin" in clues:
                made = self.follow(clues["origin"])
            else:
                made = kind.from_bytes(clues["content"]) if "content" in clues else None
        except HesperError as error:
            return Gone(str(error))
        if type(made) is kind:
            return made
        where = ".".join(map(str, clues.get("module", ()))) or "its scene"
        return Gone(f"it needs the {kind.__name__} of {where:.200}, which has gone")

    def _call(self, name: str, options: dict[str, Any], *arguments: Any) -> Any:
        owner, _, method = name.partition(".")
        load_engine()
        is_loader = method == "load" and name not in RECIPES
        if _own_files_only.get() and is_loader and not isinstance(arguments[0], Path):
            raise BadFile("it names a file that isn't the game's")
        if name in RECIPES:
            made = RECIPES[name](*arguments, **options)
        elif method == "load" and issubclass(kind := find_type(f"engine:{owner}"), Asset):
            made = kind.load(*arguments, **options)  # type: ignore[attr-defined]
        else:
            raise BadFile(f"a newer Hesper wrote it, with {name!r:.60}; upgrade Hesper")
        self._rebuilt += 0 if method == "load" else sys.getsizeof(made)
        if self._rebuilt > _MOST_REBUILT:
            raise ValueError(f"its assets pass the limit of {_MOST_REBUILT >> 20} MB")
        return made

    def _is_own(self, place: Path) -> bool:
        # The name alone decides, since even to look at a path on a network share is to touch it.
        plain = Path(os.path.normpath(place))
        return plain in loaded_files() or any(map(plain.is_relative_to, _folders(self._constants)))

    def _by_key(self, kind: type, made: Iterable[Node]) -> dict[bytes, Asset]:
        if (kind, id(made)) not in self._known:
            assets = chain((n.thing for n in made if n.kind is kind), self._constants.all_of(kind))
            self._known[kind, id(made)] = {_key(asset): asset for asset in assets}
        return self._known[kind, id(made)]


def _key(asset: Asset) -> bytes:
    return bytes.fromhex(asset.key)[:_KEY_BYTES]


def _folders(constants: Constants) -> list[Path]:
    """Where a game's files are looked for. The game may since have been installed elsewhere."""
    return [home_folder(constants.home), Path.cwd()]
