"""Times every public name at a small size, and at ten and a hundred times that."""

import argparse
import os
import sys
from fnmatch import fnmatch
from importlib import import_module
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.measure import environment
from benchmarks.sweep import summary
from benchmarks.sweep.timing import DESKTOP, ENTRIES, PORTABLE, measure


def main() -> int:
    """The exit status is 1 if some cost grows faster than its job."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="ENTRY", help="tiles, calls/raycast, page or '*tween*'")
    add("--quick", action="store_true", help="only show that each entry runs, and open no page")
    add("--write", action="store_true", help="put a summary into docs/performance.md")
    options = parser.parse_args()
    if options.write and (options.patterns or options.quick):
        parser.error("--write needs the whole sweep. Name no entries, and drop --quick.")

    def wanted(name: str) -> bool:
        return any(fnmatch(name, p) or name.startswith(f"{p}/") for p in options.patterns or "*")

    for topic in (*PORTABLE, *DESKTOP):
        import_module(f"benchmarks.sweep.entries.{topic}")
    entries = [entry for entry in ENTRIES if wanted(entry.name)]
    if options.quick:
        for entry in entries:
            entry.make(entry.small)()
            print(f"{entry.name}: ok", flush=True)
        return 0
    timings, began = [], perf_counter()
    for entry in entries:
        timings.append(measure(entry, entry.small))
        print(summary.line(timings[-1]), flush=True)
    if wanted("page"):
        from benchmarks.sweep.browser import in_a_page

        for timing in in_a_page():
            timings.append(timing)
            print(summary.line(timing), flush=True)
    if not timings:
        parser.error(f"No entry matches. The topics are {', '.join(PORTABLE + DESKTOP)} and page.")
    cliffs = [timing.name for timing in timings if timing.is_cliff]
    print(f"{len(timings)} entries in {perf_counter() - began:.0f} s.")
    print(f"Cliffs: {' '.join(cliffs) or 'none'}")
    if options.write:
        summary.write(timings)
    return 1 if cliffs else 0


if __name__ == "__main__":
    with TemporaryDirectory() as data:
        settings = environment("noop") | {"HESPER_DATA": data}
        os.environ.clear()
        os.environ.update(settings)
        sys.exit(main())
