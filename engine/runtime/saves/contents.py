"""Making and opening the bytes of saves and stored values."""

from collections.abc import Callable
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any

import msgspec

from engine.core.errors import BadFile
from engine.features.settings import Settings
from engine.runtime.codec.document import Document, reading
from engine.runtime.codec.files import Envelope, seal, unseal
from engine.runtime.codec.names import check_findable
from engine.runtime.garbage import uncollected
from engine.runtime.graph.constants import Constants
from engine.runtime.progress.filling import SceneDecoder
from engine.runtime.progress.loading import SceneLoader
from engine.runtime.progress.saving import SceneEncoder
from engine.runtime.stage import Stage
from engine.runtime.state.stage_state import StageState

if TYPE_CHECKING:
    from engine.runtime.definition import GameDefinition


def save_file(game: "GameDefinition", stage: Stage) -> bytes:
    """The bytes of a save of the scenes on the stage."""
    state = StageState.of(stage)
    data = _to_file(game, "save", lambda encoder: encoder.scenes(state))
    for running in stage.stack:
        check_findable(running.scene, game.scene)
    return data


def stored_file(game: "GameDefinition", value: object) -> bytes:
    """The bytes of the file that keeps a stored value."""
    return _to_file(game, "stored value", lambda encoder: encoder.value(value))


def check_game(game: "GameDefinition", envelope: Envelope) -> None:
    """Refuse another game's file, or a later version's. Call this inside `reading`."""
    if envelope.game != game.name:
        raise BadFile(f"it belongs to the game {envelope.game!r:.60}, not to {game.name!r}")
    if not 0 <= envelope.version <= len(game.migrations):
        raise BadFile(f"a newer version of {game.title} wrote it; update the game")


def from_envelope(game: "GameDefinition", envelope: Envelope, portable: Any) -> Document:
    """The document in a file of this game's. Call this inside `reading`."""
    check_game(game, envelope)
    return Document.from_portable(portable, game.scene, game.migrations[envelope.version :])


def open_save(game: "GameDefinition", data: bytes) -> None:
    """Check that a save's bytes can be loaded. Call this inside `reading`."""
    document = _document(game, data, "save")
    SceneLoader(document, game.scene).check(document.tree)


@uncollected()
def load_save(stage: Stage, slot: str) -> None:
    """Replace the scenes on the stage with those that a slot holds."""
    game, name = stage.game, f"The save {slot!r}"
    with reading(name):
        document = _document(game, stage.host.saves[slot], "save")
        tree = document.tree
    stage.begin_with(*SceneLoader(document, game.scene, name).load(tree, stage.host, stage.stack))


def open_stored(game: "GameDefinition", data: bytes) -> object:
    """The value in a stored file's bytes. Call this inside `reading`."""
    document = _document(game, data, "stored value")
    decoder = SceneDecoder(document, Constants(game.scene))
    value = decoder.value(document.tree)
    decoder.check_assets()
    if not is_dataclass(type(value)):
        raise BadFile("it holds no stored value")
    if isinstance(value, Settings):
        # The engine acts on these before the game has started.
        msgspec.convert(msgspec.to_builtins(value, enc_hook=float), Settings, strict=False)
    return value


def _to_file(game: "GameDefinition", kind: str, build: Callable[[SceneEncoder], Any]) -> bytes:
    document = Document.of(SceneEncoder(Constants(game.scene), by_reference=True), build)
    return seal(Envelope(kind, game.name, len(game.migrations), document.portable()))


def _document(game: "GameDefinition", data: bytes, kind: str) -> Document:
    envelope = unseal(data, kind)
    return from_envelope(game, envelope, envelope.body)
