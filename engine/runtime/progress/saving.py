"""Encodes scenes, noting for each object whether the scene made it, and what play has changed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from engine.assets.asset import Asset
from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.assets.origins import copied_from, origin_of
from engine.core.checks import can_be_shared
from engine.core.world import World
from engine.runtime.codec.document import AssetReference
from engine.runtime.codec.draws import MOST_COUNTED, draws_between
from engine.runtime.codec.encoder import Encoder, Unstorable
from engine.runtime.codec.names import is_library, stable_name
from engine.runtime.codec.stored_forms import Tag, is_record
from engine.runtime.graph.baseline import ENTITY, RESOURCE, SYSTEM, Baseline
from engine.runtime.graph.constants import Constants
from engine.runtime.graph.index import Node, describe, plain_key
from engine.runtime.graph.layouts import UNRESTORABLE, VALUE, layout_of
from engine.runtime.progress.id_lists import to_steps
from engine.runtime.progress.matching import Start
from engine.runtime.progress.references import clues_to, difference, origin_tree
from engine.runtime.state.history import unrestorable
from engine.runtime.state.stage_state import SceneState, StageState
from engine.runtime.state.world_state import WorldState, encode_world, naming


class SceneEncoder(Encoder):
    """Encodes a game's scenes. With `by_reference`, for a file; otherwise for this process."""

    def __init__(self, constants: Constants, *, by_reference: bool) -> None:
        super().__init__()
        self._constants, self._by_reference = constants, by_reference
        self._baseline: Baseline | None = None
        self._in_systems = False
        self._assets: list[Asset] = []
        self._carved: dict[int, Image] = {}
        self._left_out: list[Node] = []
        self._seeds: dict[int, int] = {}
        """The seed of each world's Random, by its id."""

    def scenes(self, state: StageState) -> dict[str, Any]:
        """The part of the state that a save holds."""
        if self._by_reference:
            self._seeds = {id(s.world.random): s.running.seed for s in state.scenes[:MOST_COUNTED]}
        return {"stack": list(map(self._scene, state.scenes)), "counts": self.value(state.counts)}

    def thing(self, thing: Any) -> Any:
        is_new = id(thing) not in self._indexes
        index = super().thing(thing)
        if is_new and self._by_reference and isinstance(thing, Asset):
            # Holding the asset keeps its id from being used again.
            self._assets.append(thing)
            self.things[index] = AssetReference(type(thing), self._clues(thing))
        return index

    def value(self, value: Any) -> Any:
        if not self._in_systems:
            return super().value(value)
        node, layout = self._node(value), layout_of(type(value))
        if isinstance(value, World):
            return [Tag.PLACE, None]
        if node and layout is not VALUE and id(value) not in self._seen:
            return self._component(value) or [Tag.PLACE, node.place]
        if type(value) is MethodType and not is_library(value.__func__):
            return [Tag.METHOD, self.value(value.__self__), value.__name__]
        if type(value) is FunctionType and not is_library(value):
            place = self._constants.place_of(value)
            return [Tag.CONSTANT, place, None, None] if place else super().value(value)
        return super().value(value)

    def _scene(self, scene: SceneState) -> list[Any]:
        running, state, baseline = scene.running, scene.world, scene.running.baseline
        self.view, self._baseline = None, None
        self.begin_world({})
        begun = [self.thing(running.scene), self.value(running.resources), running.seed]
        answers = self.value(running.answers)
        self.view, self._baseline = scene.view, baseline
        self._note_carved_masks(state)
        world = encode_world(state, self, lambda kind: is_record(kind) and not can_be_shared(kind))
        world["drawn"] = naming("A shape", self.value, state.drawn)
        progress = {
            "answers": answers,
            "start": Start.of(baseline),
            "components": self._component_changes(state, world["components"], baseline),
            "kept": _kept_constants(state, baseline),
            "idle": baseline.idle_spawns(state.entities, self._now),
            "systems": self._system_changes(baseline),
        }
        to_steps(world, progress)
        self.view, self._baseline = None, None
        self.begin_world({})
        return [*begun, world, progress]

    def _component_changes(
        self, state: WorldState, columns: list[Any], baseline: Baseline
    ) -> list[Any]:
        """Which components are those that the scene made, and what has changed in them."""
        found, roots = [], baseline.index.roots
        for index, tabular, holders, _ in columns:
            kind, rows = self.things[index], []
            for entity in holders if tabular else ():
                component, root = state.entities[entity][kind], roots.get((ENTITY, entity, kind))
                node = self._node(component)
                if node and node is not root:
                    rows.append([entity, self._changes(node, component), node.place])
                elif root and (node or root.thing is None):
                    rows.append([entity, self._changes(root, component)])
            found += [[index, [row[0] for row in rows], [row[1:] for row in rows]]] * bool(rows)
        return found

    def _system_changes(self, baseline: Baseline) -> list[Any]:
        """What has changed in the objects that the state doesn't hold in full."""
        nodes = dict.fromkeys((*baseline.held, *baseline.index.under(self._left_out)))
        self._in_systems, self._left_out, found = True, [], []
        for node in nodes:
            thing, layout = node.thing, layout_of(node.kind)
            if layout is UNRESTORABLE:
                raise unrestorable(_name_of(node, []), node.kind)
            if not layout.write or id(thing) in self._seen or self._component(thing):
                continue
            changes = baseline.changes(node, self._now(thing))
            if changes == []:
                continue
            contents: Any = layout.read(self._now(thing))
            if layout.by_name:
                keys = changes or contents
                parts = [[k, self._held(node, [k], contents[k])] for k in keys if k in contents]
                found.append([node.place, parts, [key for key in keys if key not in contents]])
            else:
                found.append([node.place, self._held(node, [], contents)])
        self._in_systems = False
        return found

    def _held(self, node: Node, steps: list[Any], value: Any) -> Any:
        try:
            return self.value(value)
        except Unstorable as error:
            error.path.insert(0, _name_of(node, steps))
            raise

    def _shared(self, value: Any, encode: Callable[[Any], Any]) -> Any:
        node, copied = self._node(value), copied_from(value)
        if copied and copied.is_whole:
            return super()._shared(value, self._copy)
        if copied and self._by_reference:
            tree = super()._shared(value, self._copy)
            if not isinstance(value, np.ndarray):
                self._left_out += [node] if node else []
                return [Tag.CONSTANT, None, node.place, tree] if node else tree
            return [Tag.MADE, node.place, None, tree] if node else tree
        tree = super()._shared(value, encode)
        if not layout_of(type(value)).write:
            return self._constant(value, tree)
        if node:
            return [Tag.MADE, node.place, self._changes(node, value), tree]
        return self._constant(value, tree)

    def _simple(self, value: Any) -> Any:
        tree = super()._simple(value)
        return self._constant(value, tree) if isinstance(value, tuple) else tree

    def _constant(self, value: Any, tree: Any) -> Any:
        place, node = self._constants.place_of(value), self._node(value)
        if place:
            return [Tag.CONSTANT, place, None, tree]
        is_held = node and self._baseline and node in self._baseline.held
        return [Tag.CONSTANT, None, node.place, tree] if node and is_held else tree

    def _random_words(self, chance: Random, words: tuple[int, ...]) -> Any:
        seed = self._seeds.pop(id(chance), None)
        draws = None if seed is None else draws_between(seed, words)
        return super()._random_words(chance, words) if draws is None else [seed, draws]

    def _copy(self, value: Any) -> Any:
        """A part of a map that came from a file: its origin, and the cells that differ."""
        copied = copied_from(value)
        assert copied
        tree = [Tag.COPY, origin_tree(copied.origin, self._constants, self.thing)]
        if isinstance(value, np.ndarray):
            now = self._now(value)
            cells = np.nonzero(now != copied.original)
            tree.append(
                [self._array(Tag.ARRAY, a)[1:] for a in (np.array(cells, "<i4"), now[cells])]
            )
        return tree

    def _clues(self, asset: Asset) -> dict[str, Any]:
        node, picture = self._node(asset), self._carved.get(id(asset))
        is_new = not (node or origin_of(asset) or self._constants.place_of(asset))
        if picture and is_new and isinstance(asset, Mask):
            return difference(asset, Mask.from_image(picture), self.thing(picture))
        return clues_to(asset, self._constants, node, self.thing)

    def _note_carved_masks(self, state: WorldState) -> None:
        for components in state.entities.values():
            if Mask in components:
                for component in components.values():
                    image = getattr(self._now(component), "image", None)
                    if isinstance(image, Image) and image.base is not None:
                        self._carved[id(image.mask)] = image.base

    def _changes(self, node: Node, thing: Any) -> Any:
        assert self._baseline
        changes = self._baseline.changes(node, self._now(thing))
        return list(map(plain_key, changes)) if isinstance(changes, list) else changes

    def _node(self, thing: object) -> Node | None:
        return self._baseline.index.nodes.get(id(thing)) if self._baseline else None

    def _now(self, thing: Any) -> Any:
        return self.view(thing) if self.view else thing


def _name_of(node: Node, steps: list[Any]) -> str:
    root = node.root
    return describe(root[1] if root[0] == SYSTEM else str(root), [*node.place[1:], *steps])


def _kept_constants(state: WorldState, baseline: Baseline) -> Sequence[Any]:
    """The components and resources that can't change, and are still the scene's own.

    They go by type, with the entities that have them. A resource's entity is 0.
    """
    kept = defaultdict[type, list[int]](list)
    for key, node in baseline.index.roots.items():
        if key[0] in (ENTITY, RESOURCE) and not layout_of(node.kind).write:
            entity = key[1] if key[0] == ENTITY else 0
            holder = state.entities.get(entity, {}) if entity else state.resources
            if holder.get(key[-1]) is node.thing:
                kept[key[-1]].append(entity)
    return [[stable_name(kind), entities] for kind, entities in kept.items()]
