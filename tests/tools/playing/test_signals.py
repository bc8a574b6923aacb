import os
import signal
import threading
from types import SimpleNamespace

import pytest

from engine.tools.playing import signals
from engine.tools.playing.signals import ending_between_ticks


@pytest.fixture
def hang_ups():
    """What reaches the process's own handler. The tests' terminal is left alone."""
    reached = []
    before = signal.signal(signal.SIGHUP, lambda number, frame: reached.append(number))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "isatty", lambda descriptor: False)
        yield reached
    signal.signal(signal.SIGHUP, before)


def test_a_second_hang_up_does_not_break_off_the_saving(hang_ups):
    driver = SimpleNamespace(stopped=False)
    with ending_between_ticks(driver):
        signal.raise_signal(signal.SIGHUP)
        signal.raise_signal(signal.SIGHUP)
        assert (driver.stopped, hang_ups) == (True, [])
    assert hang_ups == [signal.SIGHUP]


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_a_signal_that_the_starter_ignores_stays_ignored(hang_ups, request, number):
    before = signal.signal(number, signal.SIG_IGN)
    request.addfinalizer(lambda: signal.signal(number, before))
    driver = SimpleNamespace(stopped=False)
    with ending_between_ticks(driver):
        signal.raise_signal(number)
    assert not driver.stopped


def test_closing_a_windows_console_waits_until_the_game_has_saved(monkeypatch):
    handlers, order, told = [], [], threading.Event()
    kernel32 = SimpleNamespace(SetConsoleCtrlHandler=lambda handler, add: handlers.append(handler))
    ctypes = SimpleNamespace(c_int=0, c_uint32=0, windll=SimpleNamespace(kernel32=kernel32))
    ctypes.WINFUNCTYPE = lambda *types: lambda function: function
    monkeypatch.setattr(signals, "ctypes", ctypes)
    monkeypatch.setattr(signals, "sys", SimpleNamespace(platform="win32"))

    class Driver:
        stopped = property(fset=lambda self, value: told.set())

    def close_console():
        handlers[0](2)
        order.append("process ended")

    console = threading.Thread(target=close_console)
    with ending_between_ticks(Driver()):
        assert not handlers[0](0), "Ctrl-C is left to Python."
        console.start()
        assert told.wait(30)
        console.join(0.05)
        order.append("saved")
    console.join()
    assert order == ["saved", "process ended"]
