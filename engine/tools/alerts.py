"""Tells a player why a built game ended, where there is no terminal to read it in."""

import ctypes
import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

_MOST_KEPT = 100_000
_ERROR_ICON = 0x10
# The words are arguments, so that no title or message is ever read as AppleScript.
_ALERT = ("on run argv", "display alert (item 1 of argv) message (item 2 of argv)", "end run")


class _Tail(io.TextIOBase):
    """Keeps the end of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_MOST_KEPT:]
        return len(text)


@contextmanager
def alerting(title: str) -> Iterator[None]:
    """If the block exits with a failure, log what it printed, and name the log in a box."""
    printed = _Tail()
    try:
        with redirect_stderr(printed):
            yield
    except SystemExit as error:
        if not error.code:
            raise
        if isinstance(error.code, str):
            printed.write(f"{error.code}\n")
    else:
        return
    last_line = printed.text.strip().rpartition("\n")[2][:300]
    _show(f"{title} has stopped", f"{last_line}\n\n{_logged(printed.text)}")
    sys.exit(1)


def has_no_terminal() -> bool:
    """Whether the game was started from Explorer or the Finder, so that nobody sees it print."""
    if sys.platform == "win32":
        # A console that no other process shares was made for this one, which hid it.
        return bool(ctypes.windll.kernel32.GetConsoleProcessList((ctypes.c_uint32 * 2)(), 2) < 2)
    return sys.platform == "darwin" and os.getppid() == 1


def _logged(text: str) -> str:
    try:
        handle, file = tempfile.mkstemp(prefix="hesper-game-", suffix=".log")
        with open(handle, "w", encoding="utf-8", errors="replace") as log:
            log.write(text)
    except OSError as error:
        return f"No log could be written: {error.strerror}."
    return f"The details are in {file}"


def _show(heading: str, message: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, heading, _ERROR_ICON)
    else:
        script = [word for line in _ALERT for word in ("-e", line)]
        subprocess.run(["/usr/bin/osascript", *script, "--", heading, message], check=False)
