"""Measures built pages in Chromium. docs/shipping.md gives the method."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from benchmarks.report import machine
from engine.tools.bundle.web.server import serving
from tests.browser import CHROMIUM_FLAGS, ROOT, Visit, chromium_path

MARKERS = "<!-- web results -->", "<!-- end of web results -->"
HEAD = [
    "| page | download | first frame | Python's share of a frame | p99 | targets |",
    "|---|--:|--:|--:|--:|---|",
]
MANUAL = ROOT / "docs" / "shipping.md"
# A name, what to build, and the most milliseconds of Python in a frame.
PAGES = [
    ("Snake", "snake", 5),
    ("Invaders", "invaders", 5),
    ("Dungeon", "dungeon", 5),
    ("20,000 moving sprites", "benchmarks/web_sprites.py", 8),
]
MOST_MEGABYTES, MOST_SECONDS = 10, 4


def play(address, query):
    """A run's figures from a new Chromium, which has nothing cached or compiled."""
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)
        visit = Visit(browser.new_page(), address + query, ticks_a_frame=1)
        # Without a GPU, a lit frame takes a tenth of a second or more.
        visit.report(patience=900)
        return visit.page.evaluate("[hesper.firstFrameMs, hesper.pythonMs]")


def row(name, target, most_ms, quick):
    is_game = not target.endswith(".py")
    ticks = 20 if quick else 1200 if is_game else 300
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "engine", "build", target, "--web", "--out", out]
        subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        megabytes = next(Path(out).glob("*.zip")).stat().st_size / 1e6
        with serving(next(Path(out).glob("*-web"))) as address:
            first, frames = play(address, f"?ticks={ticks}{'&bot' * is_game}")
            starts = [first, *(play(address, "?ticks=2")[0] for _ in range(0 if quick else 2))]
    seconds, frames = median(starts) / 1000, frames[ticks // 10 :]
    share, slowest = median(frames), quantiles(frames, n=100, method="inclusive")[-1]
    targets = {f"{most_ms} ms": share < most_ms}
    if is_game:
        targets[f"{MOST_MEGABYTES} MB"] = megabytes <= MOST_MEGABYTES
        targets[f"{MOST_SECONDS} s"] = seconds <= MOST_SECONDS
    verdicts = ", ".join(
        f"{text} {'met' if met else '**missed**'}" for text, met in targets.items()
    )
    figures = f"{megabytes:.1f} MB | {seconds:.1f} s | {share:.1f} ms | {slowest:.1f} ms"
    return f"| {name} | {figures} | {'not judged' if quick else verdicts} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--quick", action="store_true", help="a few frames, to check that it runs")
    choice.add_argument("--write", action="store_true", help="put the table into the manual")
    options = parser.parse_args()
    if not chromium_path():
        sys.exit("This needs Chromium on the PATH.")
    table = list(HEAD)
    print(*table, sep="\n")
    for page in PAGES:
        table.append(row(*page, options.quick))
        print(table[-1], flush=True)
    if options.write:
        version = subprocess.check_output([chromium_path(), "--version"], text=True).split()[:2]
        block = [MARKERS[0], f"{machine(' '.join(version))}.", "\n".join(table), MARKERS[1]]
        text = re.sub(".*".join(MARKERS), "\n\n".join(block), MANUAL.read_text("utf-8"), flags=re.S)
        MANUAL.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
