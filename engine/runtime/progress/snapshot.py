"""Snapshots. In the simulation that took one, it is restored in place; elsewhere it is loaded."""

from copy import copy
from typing import Any, NamedTuple

from engine.core.command_queue import Scene
from engine.core.commands import Host
from engine.core.errors import BadType
from engine.core.world import World
from engine.runtime.codec.document import Document
from engine.runtime.codec.names import stable_name
from engine.runtime.controls import Pending
from engine.runtime.garbage import uncollected
from engine.runtime.graph.constants import Constants
from engine.runtime.progress.loading import SceneLoader
from engine.runtime.progress.saving import SceneEncoder
from engine.runtime.stage import Stage
from engine.runtime.state.history import Hidden, Moment, put_hidden
from engine.runtime.state.stage_state import SceneState, StageState


class _Taken(NamedTuple):
    host: Host
    """Tells which simulation took it."""
    first_scene: Scene
    state: StageState
    moments: list[Moment]
    leaving: list[World]
    pending: Pending


class Snapshot:
    """A game's whole state at one moment. It never changes, and can be restored many times."""

    __slots__ = ("_document", "_hidden", "_name", "_past", "_taken")

    def __init__(
        self,
        source: _Taken | Document,
        name: str = "",
        hidden: tuple[Hidden, ...] = (),
        past: Any = None,
    ) -> None:
        """Games get one from `Simulation.snapshot`. `name` is that of the file that it is from."""
        self._taken = source if isinstance(source, _Taken) else None
        self._document = source if isinstance(source, Document) else None
        self._name, self._hidden = name, hidden
        self._past = past
        """What the game could rewind to. Like what is hidden in each scene, it is in no file."""

    def __repr__(self) -> str:
        return f"<Snapshot of tick {self._taken.state.ticks}>" if self._taken else "<Snapshot>"

    def __deepcopy__(self, memo: object) -> "Snapshot":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (self._encoded(), "", self._hidden, self._past)

    @property
    def nbytes(self) -> int:
        """About how much memory it holds, beyond what it shares with the snapshot before it."""
        size: int = sum(state.nbytes for hidden in self._hidden for _, state in hidden)
        if self._taken is None:
            return size + len(self._encoded().data)
        moments = self._taken.moments
        return size + sum(m.checkpoint.nbytes + 8 * len(m.state.entities) for m in moments)

    def _encoded(self) -> Document:
        if self._document is None:
            self._document = _encode(self._taken, by_reference=False)
        return self._document


def take_snapshot(stage: Stage, pending: Pending) -> Snapshot:
    """All state, and the input that no tick has seen yet."""
    stage.settle()
    moments = [Moment.of(running.world) for running in stage.stack]
    scenes = [SceneState(r, moment.state) for r, moment in zip(stage.stack, moments, strict=True)]
    moments += map(Moment.of, stage.leaving)
    state, first = StageState.of(stage, scenes), stage.game.scene
    taken = _Taken(stage.host, first, state, moments, [*stage.leaving], _copied(pending))
    return Snapshot(taken, hidden=tuple(moment.hidden for moment in moments))


def restore_snapshot(stage: Stage, snapshot: Snapshot) -> Pending:
    """Put a snapshot on the stage, and return its pending input. If that fails, nothing changes."""
    if not isinstance(snapshot, Snapshot):
        raise BadType(f"restore takes what snapshot() returned, not {type(snapshot).__name__}.")
    taken = snapshot._taken
    if taken is None or taken.host is not stage.host:
        pending = _load(stage, snapshot._encoded(), snapshot._name)
        for running, hidden in zip(stage.stack, snapshot._hidden, strict=False):
            put_hidden(running.world, hidden)
        return pending
    for moment in taken.moments:
        moment.restore()
    taken.state.put_on(stage)
    stage.leaving = [*taken.leaving]
    return _copied(taken.pending)


def portable(snapshot: Snapshot) -> list[Any]:
    """A snapshot as plain data, for a file or for patched code. It must be one that was taken."""
    return _encode(snapshot._taken, by_reference=True).portable()


def _encode(taken: _Taken | None, by_reference: bool) -> Document:
    assert taken is not None
    for moment in taken.moments:
        moment.world._settle()
    state, pairs = taken.state, zip(taken.state.scenes, taken.moments, strict=False)
    scenes = [scene._replace(view=moment.checkpoint.viewer()) for scene, moment in pairs]
    stored = [state.stored[kind] for kind in sorted(state.stored, key=stable_name)]

    def build(encoder: SceneEncoder) -> list[Any]:
        tree = {
            "scenes": encoder.scenes(state._replace(scenes=scenes)),
            "ticks": state.ticks,
            "ended": state.ended,
            "stored": list(map(encoder.value, stored)),
        }
        return [tree, encoder.value(taken.pending), state.saves]

    return Document.of(SceneEncoder(Constants(taken.first_scene), by_reference=by_reference), build)


@uncollected()
def _load(stage: Stage, document: Document, name: str) -> Pending:
    loader = SceneLoader(document, stage.game.scene, name)
    with loader.reading():
        tree, pending, saves = document.tree
        scenes, ticks, ended = tree["scenes"], int(tree["ticks"]), bool(tree["ended"])
    stack, counts = loader.load(scenes, stage.host, stage.stack)
    with loader.reading():
        loader.decoder.begin(None)
        stored = {type(value): value for value in map(loader.decoder.value, tree["stored"])}
        unseen: Pending = _copied(loader.decoder.value(pending))
        states = [SceneState(running, None) for running in stack]  # type: ignore[arg-type]
        StageState(states, counts, ticks, ended, stored, dict(saves)).put_on(stage)
    return unseen


def _copied(pending: Pending) -> Pending:
    return Pending(*[copy(getattr(pending, name)) for name in Pending.__slots__])
