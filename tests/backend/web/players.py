"""Plays a page as a person does, by the browser's own key, mouse and touch events."""

import io
import os
from pathlib import Path

import numpy as np
from PIL import Image

from engine.render.letterbox import letterbox

DESKTOP = {"viewport": {"width": 1024, "height": 576}}
UPRIGHT = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
SIDEWAYS = UPRIGHT | {"viewport": {"width": 844, "height": 390}}


class Player:
    """At a Playwright page, once its game has started. It waits for ticks, never for seconds."""

    def __init__(self, page):
        self.page = page
        self.started()

    def started(self):
        self.until("document.body.dataset.state !== 'loading'")
        assert self.state == "playing", self.page.inner_text("#notice")
        self.python("import js\nsim = js.hesper.run.driver.sim")

    @property
    def state(self):
        return self.page.evaluate("document.body.dataset.state")

    @property
    def status(self):
        return self.page.evaluate("hesper.status()")

    def python(self, code):
        """The value of Python code's last line, run in the page with the simulation as `sim`."""
        *lines, last = code.split("\n")
        last = last if " = " in last else f"__import__('json').dumps({last})"
        run = "code => JSON.parse(hesper.pyodide.runPython(code) ?? 'null')"
        return self.page.evaluate(run, "\n".join([*lines, last]))

    def until(self, condition, ticks=900):
        """Wait for a JavaScript condition. It fails when the game has had its ticks, or stops."""
        last = self.page.evaluate("window.hesper?.status?.().ticks ?? 0") + ticks
        spent = f"window.hesper?.status?.().ticks > {last}"
        stopped = "['crashed', 'failed'].includes(document.body.dataset.state)"
        self.page.wait_for_function(f"() => ({condition}) || {spent} || {stopped}", polling=50)
        assert self.page.evaluate(f"Boolean({condition})"), self.page.evaluate(_STATE)

    def wait(self, ticks=3):
        self.until(f"hesper.status().ticks >= {self.status['ticks'] + ticks}")

    def reach(self, scene, ticks=900):
        """Wait for a scene, and for its fade or its first moments of deafness to pass."""
        self.until(f"hesper.status().scene === {scene!r}", ticks)
        self.wait(45)

    def press(self, key):
        self.page.keyboard.press(key)
        self.wait()

    def place(self, x, y):
        """Where the middle of a game pixel is in the page."""
        box, (w, h) = self.page.locator("#game").bounding_box(), self.python("sim.game.size")
        left, top, across, down = letterbox((box["width"], box["height"]), (w, h))
        return left + (x + 0.5) * across / w, top + (y + 0.5) * down / h

    def menu_item(self, label, across=0):
        """Where an item of the top scene's menu is in the page, or so many game pixels right."""
        x, y = self.python(_FIND_ITEM.format(label=label))
        return self.place(x + across, y)

    def middle(self, selector):
        box = self.page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, place):
        self.page.mouse.click(*place)

    def tap(self, place):
        self.page.touchscreen.tap(*place)

    def fingers(self, kind, *places):
        """Send "Start" or "Move" with the places of all fingers that are down, or "End"."""
        if not hasattr(self, "_devtools"):
            self._devtools = self.page.context.new_cdp_session(self.page)
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(places)]
        event = {"type": f"touch{kind}", "touchPoints": points}
        self._devtools.send("Input.dispatchTouchEvent", event)

    def swipe(self, across, down):
        x, y = self.middle("#game")
        self.fingers("Start", (x, y))
        self.fingers("Move", (x + across, y + down))
        self.fingers("End")
        self.wait()

    def stick(self, across, down):
        """The place that pushes the on-screen stick that way."""
        x, y = self.middle("#stick")
        return x + 50 * across, y + 50 * down

    def set_hidden(self, hidden):
        """A browser without a window hides no tab, so this tells the page what one would."""
        self.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
                if (!hidden) delete document.hidden;
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def picture(self, name=None):
        """The page's pixels. With a name, they are also kept in the folder HESPER_PICTURES."""
        data = self.page.screenshot()
        if name and (folder := os.environ.get("HESPER_PICTURES")):
            Path(folder, f"{name}.png").write_bytes(data)
        return np.array(Image.open(io.BytesIO(data)).convert("RGB"))


_STATE = "[window.hesper?.status?.(), document.getElementById('traceback').textContent]"
_FIND_ITEM = """
from engine import Menu
from engine.features.ui.menu_layout import MenuLayout
from engine.features.ui.widget import WidgetPainter
entity, menu = sim.world.single(Menu)
painter = WidgetPainter(sim.world, menu)
layout = MenuLayout(painter, menu, center := painter.center_of(entity))
index = [item.label for item in layout.items].index({label!r})
rows = [y for y in range(painter.height) if layout.index_at((center[0], y)) == index]
(center[0] * painter.scale, rows[len(rows) // 2] * painter.scale)"""
