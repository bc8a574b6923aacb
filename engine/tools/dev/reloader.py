"""Live reload: runs a game's code again, and loads its state as a save is loaded after a patch."""

import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.assets.paths import listed_folders, loaded_files
from engine.assets.sheets.contents import PICTURE_SUFFIXES
from engine.core.commands import Enter
from engine.core.errors import HesperError
from engine.runtime.codec.decoder import Migration
from engine.runtime.codec.document import Document
from engine.runtime.codec.encoder import Unstorable
from engine.runtime.codec.stored_forms import field_names
from engine.runtime.definition import GameDefinition
from engine.runtime.game import Game
from engine.runtime.graph.constants import Constants
from engine.runtime.progress.filling import SceneDecoder
from engine.runtime.progress.saving import SceneEncoder
from engine.runtime.progress.snapshot import Snapshot, portable
from engine.runtime.recorder import Recorder
from engine.runtime.simulation import Simulation
from engine.tools.dev.sources import Sources

_LITTER = frozenset((".pyc", ".tmp", ".swp", ".log", ".replay", ".bak", ""))


class Reloader:
    """Makes a new recorder, with `begin`, for each version of a game's files."""

    def __init__(self, game: Game, begin: Callable[[GameDefinition], Recorder]) -> None:
        self._sources, self._begin = Sources(game), begin
        self._assets: set[Path] = set()
        self._waiting: set[Path] = set()

    @property
    def files(self) -> set[Path]:
        """The source and asset files that the game has used."""
        self._assets.update(loaded_files())
        return self._sources.files | self._assets

    def reload(self, sim: Simulation, changed: set[Path], restart: bool) -> tuple[Recorder, str]:
        """The run under the new code, and why its state was lost, if it was.

        With `restart`, the scene starts afresh. If this raises, `sim` can go on as it was.
        """
        self._waiting |= changed
        try:
            state, start, lost = portable(sim.snapshot()), _start_of(sim), ""
        except HesperError as error:
            state, start, lost = None, None, str(error)
        with self._sources.reloaded(self._waiting) as game:
            if restart or lost:
                # The old scenes end only once the new ones are known to start, and then those
                # start again, to see what the old ones stored.
                self._restarted(sim, game, start)
                _leave(sim)
                recorder = self._restarted(sim, game, start)
            else:
                recorder = self._begin(game)
                recorder.sim.restore(Snapshot(_carried(state, sim.game, game)))
                recorder.start_from_here()
        self._waiting = set()
        return recorder, lost

    def _restarted(self, old: Simulation, game: GameDefinition, start: Any) -> Recorder:
        """A run at the start of the scene that was being played; failing that, of the game."""
        bottom, recorder = old.stage.stack[0], self._begin(game)
        if start is None or (bottom.scene is old.game.scene and not bottom.resources):
            return recorder
        try:
            document = _carried(start, old.game, game)
            decoder, (index, given) = SceneDecoder(document, Constants(game.scene)), document.tree
            scene, resources = decoder.things[index], decoder.value(given)
            decoder.check_assets()
        except HesperError:
            return recorder
        recorder.sim.stage.enter(Enter(scene, resources, overlay=False))
        try:
            recorder.start_from_here()
        except Unstorable:
            return self._begin(game)
        return recorder


def is_new_frame(file: Path) -> bool:
    """Whether it is a picture in a folder that the game has loaded as a sheet."""
    return file.parent in listed_folders() and file.suffix.lower() in PICTURE_SUFFIXES


def might_mend(file: Path) -> bool:
    """Whether a file that the game hasn't used yet might be the one that it failed to find."""
    return not file.name.startswith(".") and file.suffix.lower() not in _LITTER


def _leave(sim: Simulation) -> None:
    """A restart is the way out of broken code, so a handler that fails doesn't stop it."""
    try:
        if not sim.ended:
            sim.stage.leave(sim.stage.stack)
    except Exception:
        traceback.print_exc()


def _start_of(sim: Simulation) -> list[Any]:
    """The lowest scene and its resources, apart from the state, whose classes may have changed."""
    bottom, encoder = sim.stage.stack[0], SceneEncoder(Constants(sim.game.scene), by_reference=True)
    return Document.of(
        encoder, lambda e: [e.thing(bottom.scene), e.value(bottom.resources)]
    ).portable()


def _carried(described: Any, old: GameDefinition, new: GameDefinition) -> Document:
    """A document in terms of the new code. Fields that have been removed are dropped."""
    added = new.migrations[len(old.migrations) :]
    found = Document.from_portable(described, new.scene, added)
    changed = {
        kind: _keeping(field_names(kind))
        for kind, layout in zip(found.things, found.layouts, strict=True)
        if layout and not set(layout) <= set(field_names(kind))
    }
    return replace(found, migrations=(*added, Migration(changed=changed)))


def _keeping(names: tuple[str, ...]) -> Callable[[dict[str, Any]], dict[str, Any]]:
    return lambda old: {name: value for name, value in old.items() if name in names}
