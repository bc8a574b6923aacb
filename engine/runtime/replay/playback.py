"""Replays: how a run began, its inputs, and digests to check it by. See docs/formats.md."""

import os
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import msgspec

from engine.core.command_queue import SLOT_NAME
from engine.core.errors import BadFile, HesperError
from engine.runtime.codec.digester import Digester, Format1Digester
from engine.runtime.codec.document import reading
from engine.runtime.codec.encoder import pack
from engine.runtime.codec.files import FORMAT, Envelope, read_file, seal, unseal
from engine.runtime.codec.names import stable_name
from engine.runtime.progress.snapshot import Snapshot
from engine.runtime.replay.tape import Packed, Tape
from engine.runtime.saves.contents import check_game, from_envelope, open_save, open_stored
from engine.runtime.saves.news import News
from engine.runtime.simulation import Simulation
from engine.runtime.state.parts import differing, stage_parts

if TYPE_CHECKING:
    from engine.runtime.definition import GameDefinition


class Diverged(HesperError):
    """A game didn't play as its replay recorded. The message says when, and what differs."""


def package_of(game: "GameDefinition") -> str:
    """The top package, or the module, that the game's first scene is in."""
    return stable_name(game.scene).partition(":")[0].partition(".")[0]


class Check(NamedTuple):
    """The state after some number of a replay's inputs."""

    position: Annotated[int, msgspec.Meta(ge=0)]
    digest: bytes
    parts: dict[str, bytes]
    """These only put names to a difference, so two bytes of each are enough."""

    @classmethod
    def of(cls, sim: Simulation, position: int, digester: type[Digester] = Digester) -> "Check":
        """The check for the state that a simulation is in now."""
        parts = stage_parts(sim.stage, digester)
        digest = sha256(pack(sorted(parts.items()))).digest()[:8]
        return cls(position, digest, {name: hashed[:2] for name, hashed in parts.items()})


class Contents(msgspec.Struct):
    """The body of a replay file."""

    package: str
    """The top package or module of the game's first scene. It tells namesakes apart."""
    seed: Annotated[str, msgspec.Meta(pattern=r"^-?[0-9]+$")]
    stored: list[bytes]
    saves: dict[str, bytes]
    snapshot: Any
    """What it starts from, if that isn't the game's beginning."""
    inputs: Packed
    checks: list[Check]
    crash: str
    """The error that its last tick ended in, if any."""
    news: dict[int, tuple[News, ...]] | None = None
    """What storage told the game, by tick. A replay from Hesper 0.1 has None."""
    others: list[Packed] = []
    """The inputs of the players after the first."""
    online: bool = False
    """Whether it is of an online match, which starts in the game's `online` scene."""


@dataclass(frozen=True, slots=True)
class Replay:
    """A recorded run. Its length is its number of ticks."""

    source: str
    """What messages call it."""
    game: str
    version: int
    contents: Contents
    tape: Tape
    format: int = FORMAT

    def __len__(self) -> int:
        return len(self.tape)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        """Read a replay file, or raise `BadFile`. Nothing is imported or run."""
        with reading(str(path)):
            data = read_file(Path(path))
        return cls.from_bytes(data, str(path))

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> "Replay":
        """As `load`, from a file's bytes and what to call it."""
        with reading(source):
            envelope = unseal(data, "replay")
            contents = msgspec.convert(envelope.body, Contents, builtin_types=[bytes])
            tape = Tape.unpacked(contents.inputs, contents.others)
            tape.news = contents.news or {}
            if any(check.position > len(tape) for check in contents.checks):
                raise BadFile("some of its inputs are missing")
        return cls(source, envelope.game, envelope.version, contents, tape, envelope.format)

    @property
    def envelope(self) -> Envelope:
        """What its file holds."""
        return Envelope("replay", self.game, self.version, self.contents, self.format)

    def to_bytes(self) -> bytes:
        """The bytes of its file."""
        return seal(self.envelope)


class Playback:
    """A replay that is being played. It never touches the player's files."""

    def __init__(self, game: "GameDefinition", replay: Replay) -> None:
        self.replay = replay
        self.position = 0
        """How many of the inputs have been played."""
        contents = replay.contents
        self._digester = Format1Digester if replay.format == 1 else Digester
        self._checks = {check.position: check for check in contents.checks}
        with reading(replay.source):
            check_game(game, replay.envelope)
            seed, stored = int(contents.seed), [open_stored(game, d) for d in contents.stored]
            for slot, data in contents.saves.items():
                if not SLOT_NAME.fullmatch(slot):
                    raise BadFile("its saves are damaged")
                open_save(game, data)
        ledger = contents.news is not None
        scene = game.online if contents.online else None
        self.sim = Simulation(game, seed, scene, stored=stored, saves=contents.saves, ledger=ledger)
        if contents.snapshot is not None:
            with reading(replay.source):
                document = from_envelope(game, replay.envelope, contents.snapshot)
            self.sim.restore(Snapshot(document, replay.source))
        self._first_tick = self.sim.ticks

    def step(self) -> None:
        """Play the next input, unchecked."""
        self.position += 1
        self.sim.advance(*self.replay.tape.tick(self.position - 1))

    def check(self) -> None:
        """Raise `Diverged` if the replay has a digest for this moment, and the game's differs."""
        recorded = self._checks.get(self.position)
        if (
            recorded is None
            or (now := Check.of(self.sim, self.position, self._digester)).digest == recorded.digest
        ):
            return
        agreed = max((p for p in self._checks if p < self.position), default=0)
        first, last = self._first_tick + agreed, self._first_tick + self.position
        when = f"between ticks {first} and {last}" if self.position else "before its first tick"
        cure = "If the game has changed, record it again; if not, run check_determinism."
        then, package = self.replay.contents.package, package_of(self.sim.game)
        if then != package:
            cure = f"It was recorded in {then!r:.60}, not {package!r}. Import the game that way."
        what = differing(now.parts, recorded.parts)
        raise Diverged(f"{self.replay.source} diverges {when}, in {what}. {cure}")

    def play_to(self, position: int) -> None:
        """Play on until that many inputs have been played, checking each digest on the way."""
        if not self.position:
            self.check()
        while self.position < position:
            self.step()
            self.check()
