"""The lobby's screens. They are a little game of their own, so no link gets into a replay."""

from copy import copy
from dataclasses import dataclass, replace
from math import ceil

from engine.assets.colour import Colour, rgba
from engine.assets.images.image import Image
from engine.core.command_queue import Scene
from engine.core.message import tr
from engine.core.schedule import standard_systems
from engine.core.world import World
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.motion.position import Position
from engine.features.settings import Settings
from engine.features.ui.brush import shade
from engine.features.ui.menu import Chosen, Item
from engine.features.ui.menu_control import Menu
from engine.features.ui.text_field import Entered, TextField
from engine.features.ui.theme import Theme
from engine.features.ui.widget import Cancelled
from engine.runtime.controls import DEFAULT_ACTIONS
from engine.runtime.definition import GameDefinition
from engine.runtime.net.reasons import translatable
from engine.runtime.simulation import Simulation

HOST, JOIN, ENTER, BACK = "host", "join", "enter", "back"
_LEAST = 320, 180
_LONGEST_LINK = 200
_TAKEN = "#7dffa8"


@dataclass(slots=True)
class Lobby:
    """What a screen shows, and the player's answer."""

    title: str
    theme: Theme
    words: str = ""
    can_host: bool = True
    link: str = ""
    seat: int = 0
    taken: tuple[bool, ...] = ()
    answer: str = ""
    typed: str = ""


@dataclass(frozen=True, slots=True)
class _SeatLabel:
    seat: int


@dataclass(frozen=True, slots=True)
class _Hint:
    pass


def show(game: GameDefinition, scene: Scene, lobby: Lobby, settings: Settings) -> Simulation:
    """Start a screen. Its world has a copy of `lobby`."""
    screens, (w, h) = copy(game), game.size
    times = ceil(max(_LEAST[0] / w, _LEAST[1] / h))
    screens.size, screens.actions = (w * times, h * times), dict(DEFAULT_ACTIONS)
    screens.players, screens.background = 1, rgba(shade(lobby.theme.panel, -0.35))
    return Simulation(screens, scene=scene, resources=[lobby], stored=[settings])


def choice(world: World) -> None:
    """Host, join or go back."""
    lobby = _frame(world, tr("Play online"))
    why_not = "" if lobby.can_host else tr("A page needs a relay to host")
    host = Item(tr("Host a match"), id=HOST, enabled=lobby.can_host, hint=why_not)
    items = [host, Item(tr("Join a match"), id=JOIN), Item(tr("Back"), id=BACK)]
    world.spawn(Menu(items), _place(world, 0.6))


def address(world: World) -> None:
    """Paste a link."""
    _frame(world, tr("Join a match"))
    world.spawn(TextField(tr("Paste the host's link"), limit=_LONGEST_LINK), _place(world, 0.55))
    _label(world, tr("Enter joins. Esc goes back."), 0.88, world.resource(Theme).faint)


def waiting(world: World) -> None:
    """The seats as they fill, and for the host its link."""
    lobby = _frame(world, world.resource(Lobby).words)
    theme, unit, count = lobby.theme, _unit(world), len(lobby.taken)
    apart = min(74 * unit, world.size[0] // 4)
    for seat in range(count):
        x, y = (seat + 0.5 - count / 2) * apart + world.size[0] // 2, _place(world, 0.72).y
        world.spawn(Sprite(Image.solid(apart - 6 * unit, 30 * unit, theme.border)), Position(x, y))
        world.spawn(Sprite(Image.solid(apart - 8 * unit, 28 * unit, theme.panel)), Position(x, y))
        world.spawn(Text("", scale=unit, font=theme.font), _SeatLabel(seat), Position(x, y))
    world.add(_label(world, "", 0.92, theme.faint), _Hint())
    world.add_systems(_follow_seats)
    _follow_seats(world)


def message(world: World) -> None:
    """Why a match ended, or never began."""
    lobby = _frame(world, tr("Play online"))
    _label(world, translatable(lobby.words), 0.48, lobby.theme.text)
    world.spawn(Menu([Item(tr("OK"), id=BACK)]), _place(world, 0.8))


def _follow_seats(world: World) -> None:
    lobby = world.resource(Lobby)
    for _, label, text in world.query(_SeatLabel, Text):
        is_taken, dots = lobby.taken[label.seat], "." * (world.tick // 20 % 3 + 1)
        state = tr("You") if label.seat == lobby.seat else tr("Ready") if is_taken else dots
        text.text = tr("Player {number}", number=label.seat + 1) + "\n" + state
        text.colour = _TAKEN if is_taken else lobby.theme.faint
    can_start = lobby.link and sum(lobby.taken) > 1
    hint = tr("Enter starts now. Esc leaves.") if can_start else tr("Esc leaves.")
    world.single(_Hint, Text)[2].text = hint
    if lobby.link and not world.count(TextField):
        # A field is what every platform can copy from. Small letters let it hold a whole link.
        small = replace(lobby.theme, scale=world.size[0] // _LEAST[0])
        title = tr("Send this link. Ctrl+C copies it.")
        field = TextField(title, limit=len(lobby.link) + 1, theme=small)
        world.spawn(field, _place(world, 0.44))
    for _, field in world.query(TextField):
        field.text, field.caret, field.anchor = lobby.link, 0, len(lobby.link)
    if not lobby.link and world.input.pressed("pause"):
        lobby.answer = BACK


def _frame(world: World, heading: str) -> Lobby:
    lobby = world.resource(Lobby)
    theme = lobby.theme = replace(lobby.theme, scale=lobby.theme.scale or _unit(world))
    world.add_resource(theme)
    _label(world, lobby.title, 0.08, theme.faint)
    _label(world, heading, 0.2, theme.accent, size=2)
    world.on(Chosen, lambda world, event: _answer(world, event.item))
    world.on(Entered, lambda world, event: _answer(world, ENTER, event.text))
    world.on(Cancelled, lambda world, event: _answer(world, BACK))
    world.add_systems(standard_systems)
    return lobby


def _answer(world: World, answer: str, typed: str = "") -> None:
    lobby = world.resource(Lobby)
    lobby.answer, lobby.typed = answer, typed


def _unit(world: World) -> int:
    return max(1, round(min(world.size[0] / _LEAST[0], world.size[1] / _LEAST[1])))


def _place(world: World, down: float) -> Position:
    return Position(world.size[0] // 2, round(world.size[1] * down))


def _label(world: World, words: str, down: float, colour: Colour, size: int = 1) -> int:
    theme, width = world.resource(Theme), world.size[0] - 24
    scale = size * (theme.scale or _unit(world))
    text = Text(words, colour, width=width, scale=scale, font=theme.font)
    return world.spawn(text, _place(world, down))
