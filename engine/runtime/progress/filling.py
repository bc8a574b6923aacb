"""Decodes a saved world into the objects that its scene has just made."""

from collections.abc import Sequence
from contextlib import suppress
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from engine.assets.asset import Asset
from engine.core.errors import BadFile, HesperError
from engine.runtime.codec.array_views import as_view, owner_of
from engine.runtime.codec.decoder import Decoder
from engine.runtime.codec.document import AssetReference, Document
from engine.runtime.codec.names import is_library, stable_name
from engine.runtime.codec.stored_forms import Tag
from engine.runtime.graph.baseline import ENTITY, RESOURCE
from engine.runtime.graph.constants import Constants
from engine.runtime.graph.index import Node, Place
from engine.runtime.graph.layouts import layout_of
from engine.runtime.progress.references import AssetFinder, Gone
from engine.runtime.stage import Running
from engine.runtime.state.parts import content_hash


class PlaceGone(Exception):
    """A system's variable was set to something that the patched scene no longer has."""


class SceneDecoder(Decoder):
    """Reads what a `SceneEncoder` wrote. With no scene begun, it only checks that it can."""

    def __init__(self, document: Document, constants: Constants) -> None:
        super().__init__(list(document.things), document.layouts, document.migrations)
        self.names = {
            old: stable_name(new) for m in self.migrations for old, new in m.renamed.items()
        }
        """The name that each renamed class has now."""
        self.gone: list[Gone] = []
        """The missing assets that have been put in the state."""
        self._constants, self._finder = constants, AssetFinder(constants, self.asset)
        self._assets: dict[int, Any] = {}
        self.begin(None)

    def begin(
        self,
        running: Running | None,
        doubted: frozenset[int | str] = frozenset(),
        components: Sequence[Any] | None = (),
    ) -> None:
        """Decode into this scene's objects from now on. See `Match.doubted`.

        `components` says which of them the scene made. Format 1 doesn't, and gives None.
        """
        self.filled: dict[Node, tuple[Any, Any]] = {}
        """For each node that was filled: the object, and what play had changed in it."""
        self._running, self._doubted = running, doubted
        self._made = list(running.baseline.index.nodes.values()) if running else []
        self._rows = {index: dict(zip(*rows, strict=True)) for index, *rows in components or ()}
        self._is_format_1 = components is None
        self._target: Any = None

    def node_at(self, place: Place) -> Node | None:
        """The scene's node at a saved place."""
        if not self._running:
            return None
        root = (
            [self.names.get(part, part) for part in place[0]]
            if type(place[0]) is list
            else place[0]
        )
        return self._running.baseline.index.at([root, *place[1:]])

    def trusts(self, node: Node) -> bool:
        """Whether what the scene made there is what was saved, or that mended."""
        root = node.root
        if root[0] == RESOURCE:
            return stable_name(root[1]) not in self._doubted
        return root[0] != ENTITY or root[1] not in self._doubted

    def value(self, tree: Any) -> Any:
        if type(tree) is not list:
            return tree
        match tree[0]:
            case Tag.MADE:
                return self._made_by_scene(*tree[1:])
            case Tag.CONSTANT:
                return self._constant(*tree[1:])
            case Tag.COPY:
                return self._copy(*tree[1:])
            case Tag.THING:
                return self._noting(self.asset(tree[1]))
            case Tag.CUT_IMAGE:
                return self._noting(self._cut(self.asset(tree[1]), self.asset(tree[2])))
            case Tag.PLACE:
                return self._at(tree[1])
            case Tag.METHOD:
                return self._method(self.value(tree[1]), tree[2])
        return super().value(tree)

    def asset(self, index: int) -> Any:
        """The thing with that index; for an asset, the installed game's."""
        thing = self.things[index]
        if isinstance(thing, AssetReference) and index not in self._assets:
            # A file may make an asset refer to itself.
            self._assets[index] = Gone("its assets are damaged")
            node = self.node_at(thing.clues["scene"]) if "scene" in thing.clues else None
            placed, trusted = node and node.thing, bool(node and self.trusts(node))
            found = self._finder.find(thing, placed, trusted, self._made)
            is_unknown = isinstance(found, Gone) and not self._running and "scene" in thing.clues
            self._assets[index] = _UNKNOWN if is_unknown else found
        elif isinstance(thing, Asset) and index not in self._assets:
            # Format 1 has every asset whole. The game's own replaces it, to be saved by reference.
            self._assets[index] = (
                self._finder.twin_of(thing, self._made) if self._running else thing
            )
        return self._assets.get(index, thing)

    def check_assets(self) -> None:
        """Raise if anything decoded so far needs an asset that has gone."""
        if self.gone:
            raise BadFile(self.gone[0].cause)

    def blank_components(self, index: int, holders: list[int]) -> list[Any]:
        blanks = super().blank_components(index, holders)
        if not self._running:
            return blanks
        kind, rows = self.things[index], self._rows.get(index, {})
        entities, scene = self._running.world._entities, self._running.baseline.index
        for row, entity in enumerate(holders if layout_of(kind).write else ()):
            changes, *place = rows.get(entity, (None,))
            target = entities.get(entity, {}).get(kind)
            node = scene.roots.get((ENTITY, entity, kind)) or scene.node_of(target)
            if place and (moved := self.node_at(place[0])) and moved.thing is not None:
                node, target = moved, moved.thing
            # A system may hold a component that its entity no longer has.
            is_replaced = entity not in rows and scene.node_of(target) and not self._is_format_1
            if type(target) is kind and node not in self.filled and not is_replaced:
                blanks[row] = target
                if node:
                    self.filled[node] = target, changes
        return blanks

    def resource(self, tree: Any) -> Any:
        if self._is_format_1 and type(tree) is list and tree[0] == Tag.RECORD:
            return self._made_by_scene([[RESOURCE, stable_name(self.things[tree[1]])]], None, tree)
        return self.value(tree)

    def _made_by_scene(self, place: Place, changes: Any, tree: Any) -> Any:
        node = self.node_at(place)
        if not (node and self._running and layout_of(node.kind).write) or node in self.filled:
            return self.value(tree)
        # Elsewhere, the scene may now have put a constant of the game's, which must stay as it is.
        if not (self.trusts(node) or node.parent is None or node in self._running.baseline.held):
            return self.value(tree)
        self._target = node.thing
        value = self.value(tree)
        self._target = None
        self.filled[node] = value, changes
        return value

    def _share(self, value: Any) -> Any:
        target, self._target = self._target, None
        if type(target) is type(value) and (write := layout_of(type(value)).write):
            # Some can't be read before they have been given a state.
            with suppress(AttributeError):
                write(target, layout_of(type(value)).read(value))
            value = target
        return super()._share(value)

    def _array(self, layout: Any, shape: list[int], data: bytes) -> Any:
        target, self._target = self._target, None
        values = super()._array(layout, shape, data)
        self._target = target
        return values

    def _shared_array(self, values: Any, view: list[Any]) -> Any:
        target, self._target = self._target, None
        fits = type(target) is np.ndarray and (target.shape, target.dtype) == (
            values.shape,
            values.dtype,
        )
        if not (fits and target.flags.writeable):
            return as_view(values, view, self._buffers) if view else values
        target[...] = values
        if view and (owner := owner_of(target)).nbytes == view[1] and owner.flags.c_contiguous:
            self._buffers.setdefault(view[0], owner)
        return target

    def _constant(self, in_module: Place | None, in_scene: Place | None, tree: Any) -> Any:
        if tree is None:
            function = self._constants.at(in_module or ())
            if type(function) is not FunctionType or is_library(function):
                raise PlaceGone
            return function
        number, gone = len(self._shared), len(self.gone)
        saved = self.value(tree)
        found = self._constants.at(in_module) if in_module else None
        if in_scene and (node := self.node_at(in_scene)) and self.trusts(node):
            found = node.thing
        if isinstance(saved, Gone):
            found = found or saved
        elif type(found) is not type(saved):
            found = saved
        if found is not saved and len(self.gone) == gone and not _equal(found, saved):
            twins = (c for c in self._constants.all_of(type(saved)) if _equal(c, saved))
            # Play may have changed what isn't frozen; a scene may have shared what is.
            is_patched = in_module and not layout_of(type(saved)).write
            found = next(twins, found) if is_patched else saved
        if found is not saved:
            del self.gone[gone:]
            if number < len(self._shared) and self._shared[number] is saved:
                self._shared[number] = found
        return found

    def _copy(self, origin: Any, edits: Any = None) -> Any:
        number = len(self._shared)
        self._shared.append(None)
        try:
            value = self._finder.follow(origin, fresh=True)
        except HesperError as error:
            value = self._noting(Gone(str(error)))
        if edits and isinstance(value, np.ndarray):
            cells, values = (self._array(*edit) for edit in edits)
            inside = ((cells >= 0) & (cells < np.array(value.shape)[:, None])).all(axis=0)
            value[tuple(cells[:, inside])] = values[inside]
            value = self._shared_array(value, [])
        self._shared[number] = value
        return value

    def _cut(self, picture: Any, mask: Any) -> Any:
        if gone := next((part for part in (picture, mask) if isinstance(part, Gone)), None):
            return gone
        # A patch may have changed the picture's size.
        return picture.cut(mask if mask.size == picture.size else mask.scaled(*picture.size))

    def _at(self, place: Place | None) -> Any:
        if not self._running:
            return None
        if place is None:
            return self._running.world
        node = self.node_at(place)
        if node is None or node.thing is None:
            raise PlaceGone
        return node.thing

    def _method(self, owner: Any, name: str) -> Any:
        if not self._running:
            return None
        for kind in type(owner).__mro__:
            if type(function := vars(kind).get(name)) is FunctionType and not is_library(kind):
                return MethodType(function, owner)
        raise PlaceGone

    def _noting(self, thing: Any) -> Any:
        if isinstance(thing, Gone) and thing is not _UNKNOWN:
            self.gone.append(thing)
        return thing


_UNKNOWN = Gone("only running its scene would tell")


def _equal(a: Any, b: Any) -> bool:
    return a is b or content_hash(a) == content_hash(b)
