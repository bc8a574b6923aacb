"""Fixtures that build games for the web, and open them in Chromium. conftest.py imports them.

They skip where there is no Chromium or no Pyodide. With HESPER_REQUIRE_BROWSER=1 they fail.
"""

import functools
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PATIENCE = 180
"""Seconds. It is long, as a busy machine must not fail a test."""

CHROMIUM_FLAGS = (
    # WebGL 2 without a graphics card.
    "--enable-unsafe-swiftshader",
    *("--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
)

_STEADY_FRAMES = """{
  const request = window.requestAnimationFrame;
  let frames = 0, last = null;
  window.requestAnimationFrame = (call) => request((now) => {
    [frames, last] = [frames + (now !== last), now];
    call((frames * TICKS * 1000) / 60);
  });
}"""


def no_browser(reason):
    if os.environ.get("HESPER_REQUIRE_BROWSER"):
        pytest.fail(reason)
    pytest.skip(reason)


def chromium_path():
    return next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )


class Visit:
    """A Playwright `page` at `url`, with its console's `logs`, its `errors` and its `requests`.

    With `ticks_a_frame`, the page's clock moves that far each frame, however long frames take.
    """

    def __init__(self, page, url, ticks_a_frame=None):
        self.page, self.url = page, url
        self.logs, self.errors, self.requests = [], [], []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        if ticks_a_frame:
            page.add_init_script(_STEADY_FRAMES.replace("TICKS", str(ticks_a_frame)))
        page.goto(url)

    def _logged(self, message):
        self.logs.append(message.text)
        if message.type == "error":
            self.errors.append(message.text)

    def report(self, patience=PATIENCE):
        """The line of JSON that a page opened with `ticks=N` logs. An error ends the wait."""
        deadline = time.monotonic() + patience
        while not (lines := [line for line in self.logs if line.startswith('{"game"')]):
            assert not self.errors, "\n".join(self.errors)
            assert time.monotonic() < deadline, f"The page gave no report: {self.logs}"
            self.page.wait_for_timeout(50)
        return json.loads(lines[0])


@pytest.fixture(scope="session")
def web_runtime():
    """Makes sure that the user's cache has Pyodide and the engine's wheels."""
    from engine.core.errors import HesperError
    from engine.tools.bundle.web import downloads, libraries

    try:
        downloads.runtime()
        for wheel in libraries.WHEELS:
            downloads.wheel(wheel.name, wheel.version, wheel.sha256)
    except HesperError as error:
        no_browser(f"needs Pyodide: {error}")


@pytest.fixture(scope="session")
def web_build(web_runtime, tmp_path_factory):
    """Builds a game (a name, or a file) once, with the real command, and returns its folder."""

    @functools.cache
    def build(target, cwd=ROOT):
        out = tmp_path_factory.mktemp("web")
        command = [sys.executable, "-m", "engine", "build", str(target), "--web", "--out", out]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return next(out.glob("*-web"))

    return build


@pytest.fixture(scope="module")
def playwright():
    """For one module only, as Playwright keeps an event loop running in the tests' thread."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        no_browser("needs Playwright, which is in the extra 'dev'")
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def chromium(playwright):
    """A Playwright `Browser`."""
    if not chromium_path():
        no_browser("needs Chromium: on Debian, apt install chromium")
    browser = playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)
    yield browser
    browser.close()


@pytest.fixture
def visit(chromium, web_build):
    """Serves a game (a name, a file or a built folder), and opens it in a new profile.

    For example: `visit("snake", "?bot&ticks=60", viewport={"width": 390, "height": 844})`.
    """
    from engine.tools.bundle.web.server import serving

    with ExitStack() as opened:

        def start(target, query="", ticks_a_frame=None, **options):
            folder = target if isinstance(target, Path) and target.is_dir() else web_build(target)
            address = opened.enter_context(serving(folder))
            context = opened.enter_context(chromium.new_context(**options))
            return Visit(context.new_page(), address + query, ticks_a_frame)

        yield start
