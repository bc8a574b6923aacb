"""The options screen, and the pause menu that leads to it."""

from dataclasses import dataclass
from functools import cache
from math import ceil

from engine.assets.audio.sound import Sound
from engine.core.controls import label
from engine.core.message import tr
from engine.core.systems import SCREENS
from engine.core.ticks import TICK_RATE, to_ticks
from engine.core.world import World
from engine.features.language import step_language
from engine.features.settings import HOTKEYS, Settings
from engine.features.ui.bindings import WAYS_OUT, is_pad, on_device, rebound, reset
from engine.features.ui.menu import Changed, Choice, Chosen, Item, Menu, Slider
from engine.features.ui.menu_control import run_menus
from engine.features.ui.widget import Cancelled, Theme

_MAIN, _KEYS, _PAD = tr("Options"), tr("Keyboard"), tr("Gamepad")
_RESET, _BACK, _RESUME = tr("Reset to defaults"), tr("Back"), tr("Resume")
_PAUSED, _LANGUAGE = tr("Paused"), tr("Language")
# The state holds no language: the middle one is always the value, and is drawn as its name.
_LANGUAGES = "Previous language", tr("English", context="the name of this language"), "Next"
_VOLUMES = {tr("Volume"): "volume", tr("Music"): "music_volume", tr("Effects"): "effects_volume"}
_FIELDS = _VOLUMES | {"Mute": "muted", "Full screen": "fullscreen"}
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
    """A scene to push: volumes, full screen, the game's effect, the language and the controls.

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
    world: World, *items: Item | str, title: str = _PAUSED, theme: Theme | None = None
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
    effect, translations = world._host.effect, world._host.translations
    has_languages = translations is not None and translations.folder is not None
    menu.items = [
        *(Slider(name, min(max(getattr(settings, f), 0), 1)) for name, f in _VOLUMES.items()),
        Choice(tr("Mute"), value=settings.muted),
        Choice(tr("Full screen"), value=settings.fullscreen),
        *([Choice(tr(effect), value=settings.effect)] if effect else []),
        *([Choice(_LANGUAGE, _LANGUAGES, _LANGUAGES[1])] if has_languages else []),
        *map(Item, (_KEYS, _PAD, _BACK)),
    ]


def _actions(world: World) -> list[str]:
    return [action for action in world._host.actions if action != "click"]


def _binding_item(world: World, settings: Settings, action: str) -> Item:
    state = world.resource(OptionsState)
    pad = state.page == _PAD
    controls = on_device(settings.bindings.get(action, world._host.actions[action]), pad)
    note = "" if controls else "—"
    for control in controls:
        note += ", " * bool(note) + tr(label(control).removeprefix("Pad "), context="control")
    hint = tr("Choose an action to change it")
    if action == state.rebinding:
        note = tr("Press a button") if pad else tr("Press a key")
        key, seconds = "Start" if pad else "Escape", ceil(state.ticks_left / TICK_RATE)
        hint = tr("{key} cancels ({seconds})", key=tr(key, context="control"), seconds=seconds)
    return Item(tr(action_name(action), context="action"), note=note, hint=hint)


def action_name(action: str) -> str:
    """An action as the options screen lists it."""
    return action.replace("_", " ").capitalize()


def _change_setting(world: World, event: Changed) -> None:
    if event.item == _LANGUAGE:
        step_language(world, _LANGUAGES.index(event.value) - 1)
        return
    settings = world.stored(Settings)
    setattr(settings, _FIELDS.get(event.item, "effect"), event.value)
    world.store(settings)
    if event.item in _VOLUMES:
        world.play(_blip(), music=event.item == "Music")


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
