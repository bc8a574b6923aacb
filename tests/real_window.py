"""A game in a real window on the tests' own X display, worked through xdotool."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

PATIENCE = 30
ROOT = Path(__file__).parents[1]


class RealWindow:
    def __init__(self, command, display, size=None, cwd=None):
        """With the game's `size`, pictures and mouse positions are in game pixels."""
        self.display, self.size = display, size
        self.env = os.environ | {"DISPLAY": display, "PYTHONUNBUFFERED": "1"}
        self.env["PYTHONPATH"] = str(ROOT)
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            command, env=self.env, cwd=cwd, stdout=self._log, stderr=subprocess.STDOUT
        )

    @property
    def output(self):
        return Path(self._log.name).read_text()

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def until(self, condition, what="the condition"):
        """Poll until the condition gives something true, and return that."""
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.process.poll() is None, f"The game ended before {what}:\n{self.output}"
            assert time.monotonic() < deadline, f"Gave up waiting for {what}:\n{self.output}"
            time.sleep(0.05)
        return result

    def wait_for_window(self, title="."):
        find = ("search", "--onlyvisible", "--name", title)
        self.id = self.until(lambda: self.xdotool(*find).split(), "a window")[-1]
        self.until(lambda: self.pixels().any(), "a first frame")
        self.xdotool("windowfocus", "--sync", self.id)
        return self

    def geometry(self):
        found = dict(
            line.split("=")
            for line in self.xdotool("getwindowgeometry", "--shell", self.id).split()
        )
        return tuple(int(found[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def _picture_area(self):
        x, y, w, h = self.geometry()
        if not self.size:
            return x, y, w, h
        scale = min(w / self.size[0], h / self.size[1])
        inner_w, inner_h = round(self.size[0] * scale), round(self.size[1] * scale)
        return x + (w - inner_w) // 2, y + (h - inner_h) // 2, inner_w, inner_h

    def screenshot(self, whole=False):
        """What the player sees: the game's picture, or the whole window."""
        x, y, w, h = self.geometry() if whole else self._picture_area()
        seen = ImageGrab.grab((x, y, x + w, y + h), xdisplay=self.display).convert("RGB")
        return seen if whole or not self.size else seen.resize(self.size, Image.NEAREST)

    def pixels(self):
        return np.asarray(self.screenshot())

    def key(self, *keys):
        """Tap keys, by their X names: Return, Escape, Left, space, F11."""
        self.xdotool("key", "--delay", 60, *keys)

    def hold(self, key):
        self.xdotool("keydown", key)

    def release(self, key):
        self.xdotool("keyup", key)

    def point(self, x, y):
        left, top, w, h = self._picture_area()
        scale = w / (self.size or (w, h))[0]
        self.xdotool("mousemove", int(left + (x + 0.5) * scale), int(top + (y + 0.5) * scale))

    def click(self, button=1):
        """Buttons 4 and 5 are the wheel, up and down."""
        self.xdotool("click", button)

    def resize(self, w, h):
        self.xdotool("windowmove", self.id, 0, 0, "windowsize", "--sync", self.id, w, h)

    def has_size(self, size):
        """Going to or from full screen may make a new X window, so this looks at all of them."""
        shown = self.xdotool("search", "--onlyvisible", "--name", ".", "getwindowgeometry", "%@")
        return "Geometry: {}x{}".format(*size) in shown

    def ask_to_close(self):
        """Do what the close button does."""
        script = Path(__file__).with_name("close_window.py")
        subprocess.run([sys.executable, script, self.id], env=self.env, check=True)

    def close(self):
        """Ask it to close, and return its exit status."""
        self.ask_to_close()
        return self.wait()

    def wait(self):
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._log.close()
