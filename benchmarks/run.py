"""Times Hesper beside Arcade, pygame-ce, Pyxel and esper. docs/performance.md has the method."""

import argparse
import os
import subprocess
import sys
import venv
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from time import perf_counter

if not __package__:
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from benchmarks import report
from benchmarks.measure import ROOT, Failure, measure
from benchmarks.model import Result, Row
from benchmarks.rows import all_rows


def installed_peers() -> str:
    """The Python of .venv-peers, which is made whenever it doesn't match peers.txt."""
    folder, pins = ROOT / ".venv-peers", ROOT / "benchmarks" / "peers.txt"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / pins.name
    if not stamp.exists() or stamp.read_bytes() != pins.read_bytes():
        print(f"Installing the peers into {folder}", flush=True)
        venv.create(folder, clear=True, with_pip=True)
        if subprocess.run([python, "-m", "pip", "install", "-q", "-r", pins]).returncode:
            sys.exit("The peers could not be installed. Install them yourself, and pass --peers.")
        stamp.write_bytes(pins.read_bytes())
    return str(python)


def matches(row: Row, pattern: str) -> bool:
    return fnmatch(row.name, pattern) or fnmatch(row.name, f"{pattern}-*")


def shrunk(row: Row) -> Row:
    """The row, small enough to show only that it runs."""
    n = min(row.n, 5 if row.case.startswith("samples") else 600)
    peer_n = row.peer_n and n // 2
    return replace(row, n=n, peer_n=peer_n, warm=min(row.warm, 62), frames=2)


def parse(arguments: list[str] | None) -> tuple[argparse.Namespace, list[Row]]:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="ROW", help="move-20k, boxes or '*-20k'; all by default")
    add("--list", action="store_true", help="list the rows")
    add("--quick", action="store_true", help="tiny sizes: check the work, and judge no targets")
    add("--write", action="store_true", help="put these rows into docs/performance.md")
    add("--gpu", action="store_true", help="draw with the machine's own driver")
    add("--peers", metavar="PYTHON", help="a Python that has benchmarks/peers.txt installed")
    add("--only", choices=["hesper"], help="leave the peers out")
    add("--profile", action="store_true", help="profile Hesper's timed frames, without peers")
    add("--seconds", type=float, default=1, help="Hesper's time a row; a peer gets half (1)")
    options = parser.parse_args(arguments)
    if options.write and (options.quick or options.only or options.profile):
        parser.error("--write needs real figures. Drop --quick, --only and --profile.")
    if options.peers and not Path(options.peers).is_file():
        parser.error(f"{options.peers} doesn't exist. Give --peers the path of a Python.")
    rows = all_rows(options.gpu)
    for pattern in options.patterns:
        if not any(matches(row, pattern) for row in rows):
            parser.error(f"No row matches {pattern!r}. --list shows them.")
    rows = [row for row in rows if any(matches(row, p) for p in options.patterns or ["*"])]
    if options.only or options.profile:
        rows = [replace(row, peers=()) for row in rows]
    return options, [shrunk(row) for row in rows] if options.quick else rows


def main(arguments: list[str] | None = None) -> int:
    """Run the rows. The exit status is 1 if one failed; a missed target is no failure."""
    options, rows = parse(arguments)
    if options.list:
        print("\n".join(f"{row.name:<22}{row.title}" for row in rows))
        return 0
    needs_peers = any(row.peers for row in rows)
    python = os.path.abspath(options.peers or installed_peers()) if needs_peers else ""
    results: dict[str, Result] = {}
    machines, failed, began = {}, [], perf_counter()
    for row in rows:
        try:
            seconds = 0 if options.quick else options.seconds
            results[row.name], renderer = measure(row, python, seconds, options.profile)
        except Failure as failure:
            failed.append(row.name)
            print(f"{row.name}: FAILED. {failure}", flush=True)
            continue
        machines[row.name] = report.machine(renderer)
        if options.quick:
            # Judged all the same, so that a target that names a missing figure fails here.
            row.verdicts(results)
            print(f"{row.name}: ok ({', '.join(results[row.name])})", flush=True)
        else:
            print(report.lines(row, results), flush=True)
        if options.write:
            report.write({row.name: results[row.name]}, machines)
    print(f"{len(results)} of {len(rows)} rows ran, in {perf_counter() - began:.0f} s.")
    if not options.quick:
        done = [row for row in rows if row.name in results]
        missed = [r.name for r in done if any(v.met is False for v in r.verdicts(results))]
        print(f"Rows that missed a target: {' '.join(missed) or 'none'}")
    if failed:
        print(f"FAILED: {' '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
