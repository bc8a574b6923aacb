"""Brings a patch into a loaded world. What play never changed is as the scene now makes it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.core.jumps import note_jump
from engine.features.motion.position import Position
from engine.runtime.codec.names import stable_name
from engine.runtime.graph.baseline import ENTITY, RESOURCE, has_plain_key
from engine.runtime.graph.index import Node, plain_key
from engine.runtime.graph.layouts import layout_of
from engine.runtime.progress.filling import PlaceGone, SceneDecoder
from engine.runtime.progress.matching import Match, Start
from engine.runtime.stage import Running
from engine.runtime.state.world_state import WorldState


def merge_objects(decoder: SceneDecoder) -> None:
    """Give each filled object the scene's own values wherever play had left them alone."""
    migrated = {kind for migration in decoder.migrations for kind in migration.changed}
    for node, (thing, changes) in decoder.filled.items():
        if type(thing) is not node.kind or node.kind in migrated or not decoder.trusts(node):
            continue
        layout = layout_of(node.kind)
        if isinstance(thing, np.ndarray):
            _merge_cells(node, thing, changes)
        elif changes == [] and layout.write:
            layout.write(thing, node.contents)
        elif changes and layout.write and isinstance(made := node.contents, dict):
            played, saved = set(map(_hashable, changes)), dict(layout.read(thing))
            if all(map(has_plain_key, {**made, **saved})):
                keys = [*saved, *(key for key in made if key not in saved)]
                sources = {key: saved if plain_key(key) in played else made for key in keys}
                layout.write(thing, {k: source[k] for k, source in sources.items() if k in source})


def merge_systems(decoder: SceneDecoder, changes: Sequence[Any], running: Running | None) -> None:
    """Put back what the systems changed for themselves. A variable that has gone is let go."""
    restored = set()
    for place, tree, *removed in changes:
        node, contents = decoder.node_at(place), dict[Any, Any]()
        for key, part in tree if removed else [(None, tree)]:
            try:
                contents[key] = decoder.value(part)
            except PlaceGone:
                continue
        layout = layout_of(node.kind) if node and node.thing is not None else None
        if not (node and layout and layout.write) or layout.by_name != bool(removed):
            continue
        restored.add(node)
        if removed:
            merged = dict(node.contents or {}) | contents
            layout.write(node.thing, {k: v for k, v in merged.items() if k not in removed[0]})
        elif contents and _fits(node, contents[None]):
            layout.write(node.thing, contents[None])
    # One that was there before the scene ran, such as a module's own Processor, has played on.
    for node in running.baseline.held if running else ():
        write = layout_of(node.kind).write
        if (
            write
            and node.contents is not None
            and node not in restored
            and node not in decoder.filled
        ):
            write(node.thing, node.contents)


def merge_population(
    state: WorldState,
    running: Running,
    saved: Start,
    match: Match,
    progress: Any,
    decoder: SceneDecoder,
) -> None:
    """Add the spawns, components and resources that the scene gained, and drop those it lost."""
    entities, made, before = state.entities, running.world._entities, saved.spawns()
    kept = ((name, entity) for name, holders in progress["kept"] for entity in holders)
    for name, entity in kept:
        place = [ENTITY, entity, name] if entity else [RESOURCE, name]
        if (node := decoder.node_at([place])) and decoder.trusts(node):
            kind = node.kind if node.root[0] != ENTITY else type(node.thing)
            holder = entities.get(entity, {}) if entity else state.resources
            if kind in holder:
                holder[kind] = node.thing
    for entity in match.lost.intersection(progress["idle"]):
        entities.pop(entity, None)
    for entity, components in made.items():
        if entity in match.new:
            entities[entity] = components
        elif entity in before and entity in entities:
            names, held = {stable_name(kind): kind for kind in components}, entities[entity]
            for name in names.keys() - before[entity].kinds:
                held.setdefault(names[name], components[names[name]])
            lost = () if entity in match.doubted else before[entity].kinds - names.keys()
            for kind in [kind for kind in held if lost and stable_name(kind) in lost]:
                del held[kind]
    add_resources(state, running, set(saved.resources))


def teleport_patched(running: Running, saved: Start, match: Match) -> None:
    """What a patch has moved didn't travel there, so it mustn't carry or push anything."""
    made, entities = running.baseline.spawns, running.world._entities
    for entity, spawn in saved.spawns().items():
        is_patched = entity in made and made[entity][1] != spawn.shape
        if is_patched and entity not in match.doubted and Position in entities.get(entity, ()):
            note_jump(entities[entity][Position])


def add_resources(state: WorldState, running: Running, known: set[str]) -> None:
    """Add the scene's resources that the saved scene never had."""
    for kind, resource in running.world._resources.items():
        if stable_name(kind) not in known:
            state.resources.setdefault(kind, resource)


def adopt_held_containers(decoder: SceneDecoder, running: Running) -> None:
    """For format 1, which names no places: a list that a system holds goes back where it was."""
    wanted: dict[Node, None] = {}
    for held in running.baseline.held:
        path, node = [], held
        while node.parent:
            path.append(node)
            node = node.parent
        wanted |= dict.fromkeys(reversed(path))
    for node in wanted:
        parent = decoder.filled.get(node.parent, (None,))[0] if node.parent else None
        outer, inner = layout_of(type(parent)), layout_of(node.kind)
        contents = outer.read(parent)
        if outer.write and inner.write and isinstance(contents, dict):
            saved = contents.get(node.key)
            if type(saved) is node.kind and _fits(node, inner.read(saved)):
                inner.write(node.thing, inner.read(saved))
                outer.write(parent, contents | {node.key: node.thing})
                decoder.filled[node] = node.thing, None


def _merge_cells(node: Node, saved: Any, changes: Any) -> None:
    made = node.thing
    if made.dtype != saved.dtype or made.ndim != saved.ndim or not made.flags.writeable:
        return
    if changes is None or node.contents is None:
        if made is saved:
            return
        played = np.ones(saved.shape, bool)
    else:
        bits = np.unpackbits(np.frombuffer(changes or b"", np.uint8), count=saved.size)
        played, saved = bits.reshape(saved.shape).view(bool), saved.copy()
        made[...] = np.frombuffer(node.contents[0], made.dtype).reshape(made.shape)
    common: Any = (*(slice(min(sides)) for sides in zip(made.shape, saved.shape, strict=True)), ...)
    np.copyto(made[common], saved[common], where=played[common])


def _fits(node: Node, contents: Any) -> bool:
    if isinstance(node.thing, np.ndarray):
        return bool(len(contents[0]) == node.thing.nbytes)
    return type(contents) is type(node.contents)


def _hashable(key: Any) -> Any:
    return tuple(key) if type(key) is list else key
