"""Windows and macOS, through stand-ins that behave as pyglet 2.1.19's source does there."""

import signal
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest

from engine import Game, Quitting
from engine.backend.desktop import context, macos
from engine.backend.desktop import window as module
from engine.runtime.replay.playback import Replay
from engine.tools.playing.play import PlayOptions, play
from tests.fake_platform import FakeAudio, FakeRenderer

WM_ENDSESSION = 0x16
heard = []


def scene(world):
    world.on(Quitting, lambda world, _: heard.append("Quitting"))
    world.add_systems(react)


def react(world):
    if world.input.wheel:
        heard.append(world.input.wheel)
    if world.input.pressed("action"):
        raise LookupError("No such level")


GAME = Game("Elsewhere", scene, (100, 50))


class Ended(BaseException):
    """The system has ended the process, and nothing more of it runs."""


class BaseWindow:
    scale = 1

    def __init__(self):
        self.handlers, self._event_handlers = {}, {}
        self.fullscreen, self.captured, self.swaps, self.interval = False, False, 0, 0
        self.points = (100, 50)
        self.screen = SimpleNamespace(x=0, y=0, width=1000, height=500, get_mode=lambda: None)
        self.screen.release_display = lambda: setattr(self, "captured", False)
        self.context = SimpleNamespace(set_vsync=lambda on: setattr(self, "interval", on))

    def push_handlers(self, *objects, **handlers):
        self.handlers |= handlers
        for one in objects:
            self.handlers |= {name: getattr(one, name) for name in dir(one) if name[:3] == "on_"}

    def get_size(self):
        return self.points[0] * self.scale, self.points[1] * self.scale

    get_framebuffer_size = get_size

    def set_size(self, w, h):
        self.points = w, h

    def set_fullscreen(self, fullscreen, width=None, height=None):
        if fullscreen:
            self.windowed, self.points = self.get_size(), (1000, 500)
        else:
            self.points = width or self.windowed[0], height or self.windowed[1]
        self.fullscreen = self.captured = fullscreen
        self.interval = int(fullscreen)

    def flip(self):
        self.swaps += 1

    def draw(self, dt):
        self.flip()

    def ignored(self, *_):
        pass

    set_location = set_visible = switch_to = close = ignored


class Machine:
    """Stands in for pyglet's loop. A script runs between frames, and `yield`s to let one pass."""

    def __init__(self, monkeypatch, platform):
        heard.clear()
        self.window, self.scheduled, self.now, self.observers = BaseWindow(), {}, 0, {}
        self.running = False
        loop = SimpleNamespace(_redraw_windows=None)
        self.app = SimpleNamespace(run=self.run, exit=self.exit, event_loop=loop)
        self.app.base = SimpleNamespace(EventLoop=SimpleNamespace)
        clock = SimpleNamespace(schedule_interval=self.scheduled.__setitem__)
        clock.unschedule = lambda function: self.scheduled.pop(function, None)
        pyglet = SimpleNamespace(app=self.app, clock=clock)
        replaced = {
            "pyglet": pyglet,
            "sys": SimpleNamespace(platform=platform),
            "time": SimpleNamespace(perf_counter=lambda: self.now),
            "open_window": lambda **options: self.window,
            "Renderer": FakeRenderer,
            "Speakers": FakeAudio,
            "Keyboard": lambda window, sink: setattr(self, "sink", sink),
            "Gamepads": lambda sink: SimpleNamespace(close=lambda: None),
        }
        for name, value in replaced.items():
            monkeypatch.setattr(module, name, value)
        monkeypatch.setitem(sys.modules, "pyglet", pyglet)
        monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", SimpleNamespace(cocoapy=Cocoa(self)))
        monkeypatch.setattr(macos, "_termination_observer", macos._termination_observer.__wrapped__)

    def play(self, script, **options):
        self.script = script()
        play(GAME, PlayOptions(**options))

    def run(self, interval):
        self.running, self.interval = True, interval
        for _ in range(100):
            self.now += 1 / 60
            for function in list(self.scheduled):
                # A ctypes callback swallows what is raised in it.
                with suppress(Exception):
                    function(1 / 60)
            if not self.running:
                return
            if next(self.script, "over") == "over":
                self.window.handlers["on_close"]()
        pytest.fail("The game froze.")

    def exit(self):
        self.running = False


class Cocoa:
    """The little of pyglet's Objective-C bridge that an observer needs."""

    def __init__(self, machine):
        self.machine, self.methods = machine, {}
        self.get_selector = self.get_NSString = str

    def ObjCSubclass(self, base, name):
        def add(function):
            self.methods[function.__name__.replace("_", ":")] = function

        return SimpleNamespace(method=lambda encoding: add)

    def ObjCClass(self, name):
        return self

    def alloc(self):
        return self

    init = defaultCenter = alloc

    def addObserver_selector_name_object_(self, observer, selector, name, sender):
        self.machine.observers[name] = lambda: self.methods[selector](observer, None)


@pytest.fixture
def mac(monkeypatch):
    machine = Machine(monkeypatch, "darwin")
    machine.window.scale = 2
    return machine


@pytest.fixture
def windows(monkeypatch):
    return Machine(monkeypatch, "win32")


def tap(machine, key):
    for strength in (1, 0):
        machine.sink.control(key, strength)
    yield
    yield


def test_cmd_q_delivers_quitting_and_writes_the_replay_before_cocoa_exits(mac, tmp_path):
    def script():
        yield
        mac.observers["NSApplicationWillTerminateNotification"]()
        assert (heard, len(Replay.load(tmp_path / "run.replay"))) == (["Quitting"], 1)
        raise Ended

    with pytest.raises(Ended):
        mac.play(script, record=tmp_path / "run.replay")


def test_a_crash_inside_cocoas_callback_gets_the_usual_report(mac, capsys):
    with pytest.raises(SystemExit, match=r"crashed on tick 1\. To see it again: hesper replay"):
        mac.play(lambda: tap(mac, "space"))
    assert "LookupError: No such level" in capsys.readouterr().err
    assert heard == []


def test_pyglets_signal_handlers_do_not_replace_ours(monkeypatch):
    def cocoa_window(**options):
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: pytest.fail("NSApp.terminate_"))

    gl = SimpleNamespace(gl=None, Config=SimpleNamespace)
    pyglet = SimpleNamespace(gl=gl, window=SimpleNamespace(Window=cocoa_window))
    pyglet.display = SimpleNamespace(get_display=lambda: None)
    monkeypatch.setitem(sys.modules, "pyglet", pyglet)
    ours = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
    context.open_window(visible=False)
    assert (signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)) == ours


def test_a_retina_window_comes_back_from_full_screen_at_its_size(mac):
    def script():
        before = mac.window.points
        yield from tap(mac, "f11")
        assert mac.window.fullscreen
        yield from tap(mac, "f11")
        assert (mac.window.fullscreen, mac.window.points) == (False, before)

    mac.play(script)


def test_closing_in_full_screen_releases_the_display(mac):
    mac.play(lambda: tap(mac, "f11"))
    assert (mac.window.fullscreen, mac.window.captured) == (True, False)


def test_an_m1s_own_loop_is_given_a_timer_that_rests(mac):
    mac.app.base.EventLoop = object
    mac.play(lambda: iter(()))
    assert 0.001 <= mac.interval <= 0.004


@pytest.mark.parametrize(("system", "reported"), [("mac", -1), ("windows", 1)])
def test_the_wheel_turns_one_way_everywhere(request, system, reported):
    machine = request.getfixturevalue(system)

    def script():
        machine.window.handlers["on_mouse_scroll"](0, 0, 0, reported)
        yield

    machine.play(script)
    assert heard == [1, "Quitting"]


def test_logging_off_delivers_quitting_unless_it_is_called_off(windows):
    def script():
        windows.window._event_handlers[WM_ENDSESSION](WM_ENDSESSION, 0, 0)
        yield
        assert heard == []
        windows.window._event_handlers[WM_ENDSESSION](WM_ENDSESSION, 1, 0)
        assert heard == ["Quitting"]
        raise Ended

    with pytest.raises(Ended):
        windows.play(script)


def test_a_window_on_windows_waits_for_the_display(windows):
    def script():
        assert windows.window.interval
        yield from tap(windows, "f11")
        yield from tap(windows, "f11")
        assert (windows.window.fullscreen, windows.window.interval) == (False, 1)

    windows.play(script)


def test_a_dragged_window_swaps_once_a_frame(windows):
    def script():
        for _ in range(4):
            # While Windows blocks the loop, pyglet's timer redraws every window after the clock.
            windows.window.draw(1 / 60)
            yield

    windows.play(script)
    assert windows.window.swaps == 5


def test_directinput_pads_are_watched_for_through_the_new_window(windows, monkeypatch):
    class Manager:
        registered, window = True, "the launcher's"

        def __init__(self):
            self.devices, self.plugged = ["old"], ["old", "plugged in meanwhile"]

        def _unregister_device_events(self):
            self.registered = False

        def register_device_events(self, window):
            if not self.registered:
                self.registered, self.window = True, window

        def _recheck_devices(self):
            self.devices = self.plugged

    manager = Manager()
    directinput = SimpleNamespace(_di_manager=manager)
    monkeypatch.setitem(sys.modules, "pyglet.input.win32.directinput", directinput)
    windows.play(lambda: iter(()))
    assert (manager.window, manager.devices) == (windows.window, manager.plugged)
