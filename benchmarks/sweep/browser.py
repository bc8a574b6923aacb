"""Runs the sweep in Chromium: the entries that a page can run, and the page's own frames."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.sweep.page_game import FRAMES, LOOKS, SMALL
from benchmarks.sweep.timing import DESKTOP, LINEAR, Timing
from engine.tools.bundle.web.server import serving
from tests.browser import CHROMIUM_FLAGS, Visit, chromium_path

_PATIENCE = 1200
"""Seconds. All the entries run within one tick."""


def in_a_page() -> Iterator[Timing]:
    if not chromium_path():
        sys.exit("The page's entries need Chromium on the PATH.")
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        # Alone in a folder, the game is built without the rest of the benchmarks.
        left_out = shutil.ignore_patterns("*.pyc", "__main__.py", "browser.py", "summary.py")
        shutil.copytree(Path(__file__).parent, Path(folder, "sweep"), ignore=left_out)
        for topic in DESKTOP:
            Path(folder, "sweep", "entries", f"{topic}.py").unlink()
        Path(folder, "swept.py").write_text("from sweep.page_game import game\n")
        command = [sys.executable, "-m", "engine", "build", "swept.py", "--web"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        browser = driver.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)
        with serving(next(Path(folder, "dist").glob("*-web"))) as address:
            ticks = 3 * FRAMES * len(LOOKS) + 1
            visit = Visit(browser.new_page(), f"{address}?ticks={ticks}", ticks_a_frame=1)
            _wait_for_the_end(visit)
            frames = visit.page.evaluate("hesper.pythonMs")
    # The first frames of each size take in the new entities.
    seconds = [median(frames[at + 3 : at + FRAMES]) / 1000 for at in range(0, ticks - 1, FRAMES)]
    for number, name in enumerate(LOOKS):
        yield Timing(f"page/frames_of_{name}", LINEAR, SMALL, seconds[3 * number : 3 * number + 3])
    for line in visit.logs:
        if line.startswith('["page/'):
            yield Timing(*json.loads(line))


def _wait_for_the_end(visit: Visit) -> None:
    for _ in range(_PATIENCE):
        if any(line.startswith('{"game"') for line in visit.logs):
            return
        visit.page.wait_for_timeout(1000)
        if visit.errors or any(line.startswith("Traceback") for line in visit.logs):
            break
    sys.exit("\n".join(["The page didn't finish. It logged:", *visit.logs[-20:], *visit.errors]))
