"""What a world asks of the game around it, as data, and what the two share."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.core.slots import Key, Ledger

RECENT_EVENTS = 10_000
_BLANK = Ledger()


class Playable:
    """What `world.play` takes, such as a Sound. A world passes it on, and never looks inside."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class SoundPlayed:
    """The event that `world.play` emits."""

    sound: Any
    volume: float = 1.0
    loop: bool = False
    fade: float = 0
    pan: float = 0
    pitch: float = 1
    at: int | tuple[float, float] | None = None
    reach: float | None = None
    music: bool | None = None
    name: str | None = None
    part: tuple[float, float] | None = None
    """The seconds between which a loop repeats, if that isn't the whole sound."""


@dataclass(frozen=True, slots=True)
class SoundChanged:
    """What `world.stop` and `world.adjust` ask of a sound, or of a name."""

    sound: Any
    fade: float = 0
    stop: bool = False
    volume: float | None = None
    pan: float | None = None
    pitch: float | None = None


class SoundRequest(NamedTuple):
    """What a world asked of the speakers, on which of the game's ticks, and from where."""

    event: SoundPlayed | SoundChanged
    tick: int
    world: Callable[[], Any]
    """A weak reference, since without speakers nothing takes the requests."""
    point: tuple[float, float] | None


@dataclass(frozen=True, slots=True)
class Quitting:
    """Sent to every scene on the stack when the game ends, as its last chance to save."""


@dataclass(frozen=True, slots=True)
class Leaving:
    """Sent once to a scene that is about to end, whatever ends it. It may still store and save."""


# Commands do without the methods that nothing calls, which would add 3 ms to every import.
@dataclass(eq=False, repr=False)
class Enter:
    """Start a scene, in place of all others or as an overlay."""

    scene: Callable[[Any], object]
    resources: tuple[object, ...]
    overlay: bool
    fade_ticks: int = 0


@dataclass(eq=False, repr=False)
class Pop:
    """End the top scene and hand an event to the one below."""

    event: object


@dataclass(eq=False, repr=False)
class Quit:
    """End the game."""


@dataclass(eq=False, repr=False)
class Store:
    """Make a slot's file match the value of this type that it now holds, or its being empty."""

    kind: type
    slot: str = ""
    informed: bool = True
    """Whether the game had read the value that this one replaced."""
    older: object = None
    """What a named slot held before."""


@dataclass(eq=False, repr=False)
class Save:
    """Write the whole game to a slot."""

    slot: str


@dataclass(eq=False, repr=False)
class Load:
    """Replace the whole game with a slot's."""

    slot: str


@dataclass(eq=False, repr=False)
class DeleteSave:
    """Empty a slot."""

    slot: str


@dataclass(eq=False, repr=False)
class Rewind:
    """Undo so many steps, and then hand the scene an event."""

    steps: int
    event: object = None


@dataclass(frozen=True, slots=True)
class KeptHistory:
    """The resource that `world.keep_history` adds."""

    steps: int
    nbytes: int


Command = Enter | Pop | Quit | Store | Save | Load | DeleteSave | Rewind


@dataclass(slots=True)
class Host:
    """What all the worlds of one running game share."""

    size: tuple[int, int] = (320, 180)
    actions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The game's own bindings, before the player's changes."""
    effect: str | None = None
    """The name of the game's screen effect, if it has one."""
    stored: dict[type, Any] = field(default_factory=dict)
    """With `saves`, all the state here: named slots and times are in the `Ledger` among these."""
    saves: dict[str, bytes] = field(default_factory=dict)
    recent: deque[Any] = field(default_factory=lambda: deque(maxlen=RECENT_EVENTS))
    sounds: deque[SoundRequest] = field(default_factory=lambda: deque(maxlen=256))
    """What the speakers haven't taken yet."""
    check_storable: Callable[[object], object] = id
    """Raises for a value that can't be written to disk."""
    after_system: Callable[[Any, str], None] | None = None
    """Called with the world and a system's name once it and its events are done."""
    unread: set[Key] = field(default_factory=set)
    """The slots that news has changed since the game read them. Not state: only the disk asks."""
    stamp_sound: Callable[[Any, Any], SoundRequest] | None = None
    """Makes a request of a world and its event. Only a running game has one."""
    restored_to: int | None = None
    """The earliest tick that the game has gone back to since the speakers last looked."""
    smooth: bool = False
    """Whether all is drawn at the window's resolution. Only drawing may ask."""
    translations: Any = None
    """The game's languages, if it has any. Only drawing looks inside."""
    language: str = ""
    """What whoever is at this window reads, if there is one. Not state: it overrides `Settings`."""
    players: int = 1
    local_player: int | None = None
    """Online: whose view is drawn on this machine. Not state."""
    lobby: Any = None
    """The theme of the lobby, once the game has asked for that. Not state: the window looks."""

    @property
    def ledger(self) -> Ledger:
        """The named slots, the files' times, and the writes that are under way."""
        return self.stored.get(Ledger, _BLANK)  # type: ignore[no-any-return]
