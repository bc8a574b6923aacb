"""Making and opening the bytes of saves and stored values."""

from collections.abc import Callable
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any

import msgspec

from engine.core.errors import BadFile
from engine.features.settings import Settings
from engine.runtime.codec.encoder import Encoder
from engine.runtime.codec.files import Envelope, seal, unseal
from engine.runtime.codec.names import check_findable
from engine.runtime.codec.snapshot import Snapshot
from engine.runtime.stage import Stage
from engine.runtime.state.stage_state import Scenes, encode_scenes

if TYPE_CHECKING:
    from engine.runtime.definition import GameDefinition


def to_file(game: "GameDefinition", kind: str, build: Callable[[Encoder], Any]) -> bytes:
    """The bytes of a file that holds the tree which `build` makes."""
    return seal(Envelope(kind, game.name, len(game.migrations), Snapshot.of(build).portable()))


def save_file(game: "GameDefinition", stage: Stage) -> bytes:
    """The bytes of a save of the scenes on the stage."""
    data = to_file(game, "save", lambda encoder: encode_scenes(stage, encoder))
    for running in stage.stack:
        check_findable(running.scene, game.scene)
    return data


def stored_file(game: "GameDefinition", value: object) -> bytes:
    """The bytes of the file that keeps a stored value."""
    return to_file(game, "stored value", lambda encoder: encoder.value(value))


def check_game(game: "GameDefinition", envelope: Envelope) -> None:
    """Refuse another game's file, or a later version's. Call this inside `reading`."""
    if envelope.game != game.name:
        raise BadFile(f"it belongs to the game {envelope.game!r:.60}, not to {game.name!r}")
    if not 0 <= envelope.version <= len(game.migrations):
        raise BadFile(f"a newer version of {game.title} wrote it; update the game")


def from_envelope(game: "GameDefinition", envelope: Envelope, portable: Any) -> Snapshot:
    """The snapshot in a file of this game's. Call this inside `reading`."""
    check_game(game, envelope)
    return Snapshot.from_portable(portable, game.scene, game.migrations[envelope.version :])


def open_save(game: "GameDefinition", data: bytes) -> Scenes:
    """The scenes in a save's bytes. Call this inside `reading`."""
    envelope = unseal(data, "save")
    return Scenes.decode(*from_envelope(game, envelope, envelope.body).open())


def open_stored(game: "GameDefinition", data: bytes) -> object:
    """The value in a stored file's bytes. Call this inside `reading`."""
    envelope = unseal(data, "stored value")
    tree, decoder = from_envelope(game, envelope, envelope.body).open()
    value = decoder.value(tree)
    if not is_dataclass(type(value)):
        raise BadFile("it holds no stored value")
    if isinstance(value, Settings):
        # The engine acts on these before the game has started.
        msgspec.convert(msgspec.to_builtins(value, enc_hook=float), Settings, strict=False)
    return value
