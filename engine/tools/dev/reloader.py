"""Live reload: runs a game's code again, and carries the state over to it."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.assets.asset import Asset
from engine.assets.images.image import Image
from engine.assets.paths import loaded_files
from engine.core.commands import Enter, Host
from engine.core.errors import HesperError
from engine.core.world import World
from engine.runtime.codec.decoder import Migration
from engine.runtime.codec.encoder import Unstorable, field_names
from engine.runtime.codec.snapshot import Snapshot
from engine.runtime.definition import GameDefinition
from engine.runtime.game import Game
from engine.runtime.recorder import Recorder
from engine.runtime.simulation import Simulation
from engine.runtime.stage import Running, start_scene
from engine.tools.dev.scenery import merge_scene
from engine.tools.dev.sources import Sources
from engine.tools.dev.swaps import PICTURES, Swaps, pictures_in

_MAPS = frozenset((".tmx", ".tmj", ".json", ".tx", ".tj", ".txt", ".csv"))


class Reloader:
    """Makes a new recorder, with `begin`, for each version of a game's files."""

    def __init__(self, game: Game, begin: Callable[[GameDefinition], Recorder]) -> None:
        self._sources, self._begin = Sources(game), begin
        self._assets: set[Path] = set()
        self._pictures: dict[Path, Image] = {}
        self._pristine: dict[int, World] = {}
        self._waiting: set[Path] = set()

    @property
    def files(self) -> set[Path]:
        """The source and asset files that the game has used."""
        return self._sources.files | self._assets

    def observe(self, sim: Simulation) -> None:
        """Note how new scenes and images look before anyone edits them. Call it every frame."""
        if new := set(loaded_files()) - self._assets:
            self._assets |= new
            self._pictures |= pictures_in(new)
        known = self._pristine
        self._pristine = {r.seed: known.get(r.seed) or _pristine(r) for r in sim.stage.stack}

    def reload(self, sim: Simulation, changed: set[Path], restart: bool) -> tuple[Recorder, str]:
        """The run under the new code, and why its state was lost, if it was.

        With `restart`, the scene starts afresh. If this raises, `sim` can go on as it was.
        """
        self._waiting |= changed
        old_modules = self._sources.modules()
        with self._sources.reloaded(self._waiting) as game:
            recorder, pictures = self._begin(game), pictures_in(self._assets)
            swaps = Swaps(set(old_modules))
            swaps.pair(self._pictures, pictures)
            for name, module in self._sources.modules().items():
                if name in old_modules:
                    swaps.pair(vars(old_modules[name]), vars(module))
            try:
                snapshot = sim.snapshot()
                _named_things(snapshot).portable()
                lost = ""
            except HesperError as error:
                lost = str(error)
            pristine = {}
            if restart or lost:
                # The old scenes end only once the new ones are known to start, and then those
                # start again, to see what the old ones stored.
                if not lost:
                    self._restarted(sim, recorder, swaps)
                _leave(sim)
                recorder = self._begin(game)
                if not lost:
                    recorder = self._restarted(sim, recorder, swaps)
            else:
                pristine = self._carry(sim, snapshot, recorder, swaps)
        self._pictures, self._pristine, self._waiting = self._pictures | pictures, pristine, set()
        return recorder, lost

    def _restarted(self, old: Simulation, recorder: Recorder, swaps: Swaps) -> Recorder:
        """The run at the start of the scene that was being played; failing that, of the game."""
        bottom, sim = old.stage.stack[0], recorder.sim
        if bottom.scene is old.game.scene and not bottom.resources:
            return recorder
        try:
            scene, resources = _start_of(bottom, old.game, sim.game, swaps)
        except HesperError:
            return recorder
        sim.stage.enter(Enter(scene, resources, overlay=False))
        try:
            recorder.start_from_here()
        except Unstorable:
            return self._begin(sim.game)
        return recorder

    def _carry(
        self, old: Simulation, snapshot: Snapshot, recorder: Recorder, swaps: Swaps
    ) -> dict[int, World]:
        sim = recorder.sim
        pristine = {}
        for running in old.stage.stack:
            scene, resources = _start_of(running, old.game, sim.game, swaps)
            new = _pristine(replace(running, scene=scene, resources=resources), sim.stage.host)
            pristine[running.seed] = new
            if running.seed in self._pristine:
                swaps.pair_worlds(self._pristine[running.seed], new)
        sim.restore(_carried(snapshot, old.game, sim.game, swaps))
        objects = any(file.suffix.lower() in _MAPS for file in self._waiting)
        for running in sim.stage.stack:
            if before := self._pristine.get(running.seed):
                merge_scene(running.world, before, pristine[running.seed], swaps, objects=objects)
        recorder.start_from_here()
        return pristine


def might_mend(file: Path) -> bool:
    """Whether a file that the game hasn't used yet might be the one that it failed to find."""
    return not file.name.startswith(".") and file.suffix.lower() in {".py", *PICTURES, *_MAPS}


def _pristine(running: Running, like: Host | None = None) -> World:
    """What a scene makes as it starts, with nothing heard or stored."""
    host = like or running.world._host
    quiet = Host(host.size, host.actions, host.effect, dict(host.stored), dict(host.saves))
    return start_scene(running.scene, running.resources, running.seed, quiet).world


def _start_of(
    running: Running, old: GameDefinition, new: GameDefinition, swaps: Swaps
) -> tuple[Any, tuple[object, ...]]:
    """A scene and its resources, in terms of the new code."""
    start = Snapshot.of(lambda e: [e.thing(running.scene), e.value(running.resources)])
    (scene, resources), decoder = _carried(start, old, new, swaps).open()
    return decoder.things[scene], decoder.value(resources)


def _leave(sim: Simulation) -> None:
    """A restart is the way out of broken code, so a handler that fails doesn't stop it."""
    try:
        if not sim.ended:
            sim.stage.leave(sim.stage.stack)
    except Exception:
        traceback.print_exc()


def _named_things(snapshot: Snapshot) -> Snapshot:
    """The snapshot without its assets, which needn't go through bytes and back."""
    pairs = zip(snapshot.things, snapshot.layouts, strict=True)
    kept = [(thing, layout) for thing, layout in pairs if not isinstance(thing, Asset)]
    return Snapshot(b"", tuple(t for t, _ in kept), tuple(layout for _, layout in kept))


def _carried(
    snapshot: Snapshot, old: GameDefinition, new: GameDefinition, swaps: Swaps
) -> Snapshot:
    """The snapshot with the new code's classes, scenes and assets. Removed fields are dropped."""
    added = new.migrations[len(old.migrations) :]
    found = Snapshot.from_portable(_named_things(snapshot).portable(), new.scene, added)
    named: Iterator[Any] = iter(found.things)
    things = [swaps.successor(t) if isinstance(t, Asset) else next(named) for t in snapshot.things]
    changed = {
        kind: _keeping(field_names(kind))
        for kind, layout in zip(found.things, found.layouts, strict=True)
        if layout and not set(layout) <= set(field_names(kind))
    }
    return replace(snapshot, things=tuple(things), migrations=(*added, Migration(changed=changed)))


def _keeping(names: tuple[str, ...]) -> Callable[[dict[str, Any]], dict[str, Any]]:
    return lambda old: {name: value for name, value in old.items() if name in names}
