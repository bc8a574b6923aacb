"""The options screen, and the pause menu that leads to it."""

from dataclasses import dataclass
from functools import cache
from math import ceil

from engine.assets.audio.sound import Sound
from engine.core.controls import label
from engine.core.systems import SCREENS
from engine.core.ticks import TICK_RATE, to_ticks
from engine.core.world import World
from engine.features.settings import HOTKEYS, Settings
from engine.features.ui.bindings import WAYS_OUT, is_pad, on_device, rebound, reset
from engine.features.ui.menu import Changed, Choice, Chosen, Item, Menu, Slider
from engine.features.ui.menu_control import run_menus
from engine.features.ui.widget import Cancelled, Theme

_MAIN, _KEYS, _PAD = "Options", "Keyboard", "Gamepad"
_RESET, _BACK, _RESUME = "Reset to defaults", "Back", "Resume"
_FIELDS = {"Volume": "volume", "Mute": "muted", "Full screen": "fullscreen"}
_WINDOW_KEYS = (*HOTKEYS, "f12")
_PATIENCE = to_ticks(5)
_PAUSE_CHANNEL = "pause"


@dataclass(slots=True)
class OptionsState:
    """The page that shows, and the action that is waiting for a new control."""

    page: str = _MAIN
    rebinding: str | None = None
    ticks_left: int = 0


def options_screen(world: World) -> None:
    """A scene to push: volume, mute, full screen, the game's effect, and the controls.

    Each change takes effect and is kept at once. To restyle it, push it with a Theme.
    """
    world.add_resource(OptionsState())
    world.spawn(Menu([], dim=True))
    _show_page(world)
    world.on(Changed, _change_setting)
    world.on(Chosen, _choose)
    world.on(Cancelled, _go_back)
    world.add_systems(run_menus, _await_control, _show_page)


def pause_menu(
    world: World, *items: Item | str, title: str = "Paused", theme: Theme | None = None
) -> int:
    """In an overlay scene: dim the screen and offer Resume, Options and then `items`.

    Resume and the pause action pop the scene; the game handles `Chosen` for its own items. This
    adds the system `run_menus`, and returns the menu's entity.
    """
    menu = Menu([_RESUME, _MAIN, *items], title, dim=True, channel=_PAUSE_CHANNEL)
    if theme is not None:
        world.add_resource(theme)
    world.on(Chosen, _leave_pause, _PAUSE_CHANNEL)
    world.on(Cancelled, _leave_pause, _PAUSE_CHANNEL)
    world.add_systems(run_menus)
    return world.spawn(menu)


def _leave_pause(world: World, event: Chosen | Cancelled) -> None:
    if isinstance(event, Cancelled) or event.item == _RESUME:
        world.pop()
    elif event.item == _MAIN:
        world.push(options_screen, *[world.resource(Theme)] if world.has_resource(Theme) else [])


def _show_page(world: World) -> None:
    """The items are made anew on each tick, because F10 and F11 change the settings too."""
    state, settings = world.resource(OptionsState), world.stored(Settings)
    _, menu = world.single(Menu)
    menu.title, menu.active = state.page, state.rebinding is None
    if state.page != _MAIN:
        lines = [_binding_item(world, settings, action) for action in _actions(world)]
        menu.items = [*lines, Item(_RESET), Item(_BACK)]
        return
    effect = world._host.effect
    menu.items = [
        Slider("Volume", min(max(settings.volume, 0), 1)),
        Choice("Mute", value=settings.muted),
        Choice("Full screen", value=settings.fullscreen),
        *([Choice(effect, value=settings.effect)] if effect else []),
        *map(Item, (_KEYS, _PAD, _BACK)),
    ]


def _actions(world: World) -> list[str]:
    return [action for action in world._host.actions if action != "click"]


def _binding_item(world: World, settings: Settings, action: str) -> Item:
    state = world.resource(OptionsState)
    pad = state.page == _PAD
    controls = on_device(settings.bindings.get(action, world._host.actions[action]), pad)
    note = ", ".join(label(control).removeprefix("Pad ") for control in controls) or "—"
    hint = "Choose an action to change it"
    if action == state.rebinding:
        note = "Press a button" if pad else "Press a key"
        hint = f"{'Start' if pad else 'Escape'} cancels ({ceil(state.ticks_left / TICK_RATE)})"
    return Item(action.replace("_", " ").capitalize(), note=note, hint=hint)


def _change_setting(world: World, event: Changed) -> None:
    settings = world.stored(Settings)
    setattr(settings, _FIELDS.get(event.item, "effect"), event.value)
    world.store(settings)
    if event.item == "Volume":
        world.play(_blip())


@cache
def _blip() -> Sound:
    return Sound.synth("triangle", "A5", 0.06)


def _choose(world: World, event: Chosen) -> None:
    state, actions = world.resource(OptionsState), _actions(world)
    if state.page != _MAIN and event.index < len(actions):
        state.rebinding, state.ticks_left = actions[event.index], _PATIENCE
    elif event.item == _BACK:
        _go_back(world, event)
    elif event.item == _RESET:
        settings = world.stored(Settings)
        settings.bindings = reset(world._host.actions, settings.bindings, state.page == _PAD)
        world.store(settings)
    else:
        state.page = event.item
        world.get(event.entity, Menu).selected = 0


def _go_back(world: World, event: Chosen | Cancelled) -> None:
    state, menu = world.resource(OptionsState), world.get(event.entity, Menu)
    if state.page == _MAIN:
        world.pop()
        return
    left, state.page = state.page, _MAIN
    _show_page(world)
    menu.selected = menu.items.index(menu[left])


def _await_control(world: World) -> None:
    state = world.resource(OptionsState)
    if state.rebinding is None:
        return
    state.ticks_left -= 1
    if state.ticks_left == _PATIENCE - 1:
        return  # This tick's press is the one that chose the action.
    pressed = [control for control in world.input.controls if control not in _WINDOW_KEYS]
    # A pad reports each press twice, and "pad:a" is the name that works for any pad.
    pressed.sort(key=lambda control: not control.startswith("pad:"))
    fitting = [control for control in pressed if is_pad(control) == (state.page == _PAD)]
    if fitting and not any(control in WAYS_OUT for control in pressed):
        settings = world.stored(Settings)
        defaults, changes = world._host.actions, settings.bindings
        settings.bindings = rebound(defaults, changes, state.rebinding, fitting[0])
        world.store(settings)
    if pressed or not state.ticks_left:
        state.rebinding = None


SCREENS.add(options_screen)
