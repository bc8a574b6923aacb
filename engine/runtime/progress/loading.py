"""Loads saved scenes: each runs as it first ran, and then what it made is filled."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any

import msgspec

from engine.core.command_queue import Answers, Scene
from engine.core.commands import Host
from engine.core.errors import BadFile
from engine.runtime.codec.document import Document, reading
from engine.runtime.graph.constants import Constants
from engine.runtime.graph.index import Recall
from engine.runtime.graph.layouts import children, layout_of
from engine.runtime.progress import merging
from engine.runtime.progress.filling import SceneDecoder
from engine.runtime.progress.id_lists import from_steps
from engine.runtime.progress.matching import Match, Start, match
from engine.runtime.progress.references import Gone
from engine.runtime.progress.survivors import Survivors
from engine.runtime.stage import Running, start_scene
from engine.runtime.state.world_state import WorldState, decode_world

Counts = tuple[int, int, int, int]


class SceneLoader:
    """Loads the scenes of one document, once. `name` is what an error calls a file."""

    def __init__(self, document: Document, first_scene: Scene, name: str = "") -> None:
        self._document, self._name = document, name
        self.decoder = SceneDecoder(document, Constants(first_scene))

    def check(self, tree: dict[str, Any]) -> None:
        """Raise if the scenes can't be loaded, as far as can be told without running them."""
        for _, _, _, world, progress in self._entries(tree):
            decode_world(world, self.decoder)
            if progress:
                msgspec.convert(progress["start"], Start, builtin_types=[bytes]).spawns()
                merging.merge_systems(self.decoder, progress["systems"], None)
        self._counts(tree)
        self.decoder.check_assets()

    def load(
        self, tree: dict[str, Any], host: Host, replacing: Sequence[Running]
    ) -> tuple[list[Running], Counts]:
        """The loaded scenes, and the stage's counts. A scene's own errors pass through."""
        stack, recall = [], Survivors([running.baseline for running in replacing]).recall
        entries = self._entries(tree)
        while True:
            with self.reading():
                entry = next(entries, None)
            if entry is None:
                break
            stack.append(self._scene(entry, host, recall))
        # Until it was collected, the decoder would hold the movers, and keep them from parking.
        self.decoder.begin(None)
        self.decoder.components = {}
        with self.reading():
            return stack, self._counts(tree)

    def _entries(self, tree: dict[str, Any]) -> Iterator[tuple[Scene, Any, int, Any, Any]]:
        """Each scene's function, resources, seed, world and progress, to be decoded in turn."""
        decoder = self.decoder
        if not tree["stack"]:
            raise ValueError("it has no scene")
        for index, resources, seed, world, *more in tree["stack"]:
            decoder.begin(None)
            scene, given, progress = decoder.things[index], decoder.value(resources), dict(*more)
            if isinstance(scene, type) or not callable(scene):
                raise ValueError("it has no scene")
            decoder.check_assets()
            if progress:
                from_steps(world, progress)
                progress["answers"] = decoder.value(progress["answers"])
            yield scene, tuple(given), int(seed), world, progress

    def _counts(self, tree: dict[str, Any]) -> Counts:
        seed, entered, fade, fade_left = map(int, self.decoder.value(tree["counts"]))
        return seed, entered, fade, fade_left

    def _scene(self, entry: Any, host: Host, recall: Recall) -> Running:
        scene, resources, seed, world, progress = entry

        def run(ids: Sequence[int], answers: Answers, seed: int = seed) -> Running:
            # What a scene plays, emits or stores as it starts has happened once already.
            blank = Host()
            quiet = replace(
                host,
                stored=dict(host.stored),
                recent=blank.recent,
                sounds=blank.sounds,
                unread=set(),
            )
            running = start_scene(scene, resources, seed, quiet, answers, ids, recall)
            running.world._host = host
            return running

        with self.reading():
            next_id = int(world["entities"][0])
        if not progress:
            running = self._run_format_1(run, world)
            with self.reading(), self._undoing():
                self._fill_format_1(running, world)
            return running
        with self.reading():
            saved = msgspec.convert(progress["start"], Start, builtin_types=[bytes])
            saved = saved.renamed(self.decoder.names)
            matched, answers = Match(saved.ids), dict(progress["answers"])
            if len(set(matched.ids)) < len(matched.ids) or min(matched.ids, default=1) < 1:
                raise ValueError("its spawns are out of order")
        running = run(matched.ids, answers)
        if not saved.is_like(made := Start.of(running.baseline)):
            other_seed = Start.of(run(matched.ids, answers, seed + 1).baseline)
            with self.reading():
                matched = match(saved, made, other_seed, next_id)
            # The run that is kept comes last, in case the scene gives its objects to a global.
            running = run(matched.ids, answers)
        with self.reading(), self._undoing():
            self.decoder.begin(running, matched.doubted, progress["components"])
            state = decode_world(world, self.decoder)
            merging.merge_systems(self.decoder, progress["systems"], running)
            merging.merge_objects(self.decoder)
            merging.merge_population(state, running, saved, matched, progress, self.decoder)
            self._put(state, running)
            merging.teleport_patched(running, saved, matched)
        return running

    def _run_format_1(
        self, run: Callable[[Sequence[int], Answers], Running], world: Any
    ) -> Running:
        """Format 1 doesn't say what `has_save` told the scene, so the better fit is taken."""
        running = run((), {})
        asked = {
            call: [False] * len(told)
            for call, told in running.answers.items()
            if call[0] == "has_save"
        }
        if asked:
            with self.reading():
                saved = {
                    (e, self.decoder.things[k]) for k, _, ids, _ in world["components"] for e in ids
                }
            runs = [(running, {}), (run((), asked), asked)]
            fits = [
                sum((e, k) in saved for e, held in r.world._entities.items() for k in held)
                for r, _ in runs
            ]
            running = runs[1][0] if fits[1] > fits[0] else run((), {})
        return running

    def _fill_format_1(self, running: Running, world: Any) -> None:
        self.decoder.begin(running, components=None)
        state = decode_world(world, self.decoder)
        merging.adopt_held_containers(self.decoder, running)
        merging.add_resources(state, running, set())
        self._put(state, running)

    def _put(self, state: WorldState, running: Running) -> None:
        world = running.world
        if self.decoder.gone:
            _refuse_missing((state, *(node.thing for node in running.baseline.held)))
            self.decoder.gone.clear()
        next_id = max([state.next_id, *(entity + 1 for entity in running.baseline.ids)])
        given = state.input.with_actions(world._host.actions)
        world._settle()
        world._replace_entities(dict(sorted(state.entities.items())))
        state._replace(next_id=next_id, input=given).put_into(world)

    def reading(self) -> AbstractContextManager[None]:
        """Turns what goes wrong within into one line that names the file, if this is a file."""
        return reading(self._name) if self._name else nullcontext()

    @contextmanager
    def _undoing(self) -> Iterator[None]:
        """If filling fails, mend what was filled, as some of it may be the game's own constants."""
        try:
            yield
        except BaseException:
            for node in self.decoder.filled:
                write = layout_of(node.kind).write
                if write and node.thing is not None and node.contents is not None:
                    write(node.thing, node.contents)
            raise


def _refuse_missing(roots: Sequence[Any]) -> None:
    """Raise if an asset that has gone is still in the state, now that the patch has been merged."""
    waiting, seen = list(roots), dict[int, object]()
    while waiting:
        if isinstance(thing := waiting.pop(), Gone):
            raise BadFile(thing.cause)
        if id(thing) not in seen:
            seen[id(thing)] = thing
            waiting += children(layout_of(type(thing)).read(thing))
