"""Lets a run end between ticks when the terminal, or whoever started the process, asks it to."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from engine.runtime.live.driver import Driver

_HANG_UP = getattr(signal, "SIGHUP", None)
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
# Windows' console events: closing it, logging off and shutting down.
_LAST_EVENTS = (2, 5, 6)


@contextmanager
def ending_between_ticks(driver: Driver) -> Iterator[None]:
    """Stop the driver on a signal, which is held back until the block has saved and ended.

    A second Ctrl-C doesn't wait.
    """
    received: list[int] = []
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

    def stop(number: int, frame: object) -> None:
        # A terminal that closes may hang up twice: once itself, and once through its shell.
        if number == _HANG_UP:
            _silence(terminals)
        elif number in received:
            raise KeyboardInterrupt
        received.append(number)
        driver.stopped = True

    before = {number: signal.signal(number, stop) for number in _signals_to_hold()}
    try:
        with _console_waiting(driver):
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])


def _signals_to_hold() -> list[int]:
    if threading.current_thread() is not threading.main_thread():
        return []
    numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
    # Under nohup a game outlives its terminal, and in a script's background it outlives Ctrl-C.
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]


def _silence(descriptors: list[int]) -> None:
    """Printing to a terminal that has gone raises, and would stop a game that is saving."""
    with open(os.devnull, "wb") as nowhere:
        for descriptor in descriptors:
            os.dup2(nowhere.fileno(), descriptor)


@contextmanager
def _console_waiting(driver: Driver) -> Iterator[None]:
    """Windows tells of a console's closing on another thread, and ends us when that returns."""
    if sys.platform != "win32":
        yield
        return
    over = threading.Event()

    def on_event(event: int) -> bool:
        if event not in _LAST_EVENTS:
            return False
        driver.stopped = True
        return over.wait()

    handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint32)(on_event)
    ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    try:
        yield
    finally:
        # This comes first, as removing a handler waits for any that is running.
        over.set()
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
