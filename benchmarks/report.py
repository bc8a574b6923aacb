"""Results as terminal lines, as the tables of docs/performance.md, and as its chart."""

import json
import os
import platform
import re
from collections.abc import Mapping
from datetime import date
from html import escape
from math import log10
from pathlib import Path

from benchmarks.measure import ROOT
from benchmarks.model import NAMES, Beats, Result, Row, shown, times
from benchmarks.rows import all_rows

RECORD = ROOT / "benchmarks" / "results.json"
PAGE = ROOT / "docs" / "performance.md"
MARKERS = "<!-- results -->", "<!-- end of results -->"
SECTIONS = {
    "noop": "On the no-op driver",
    None: "Without drawing",
    "software": "On the software rasteriser",
    "gpu": "On a GPU",
}


def lines(row: Row, results: Mapping[str, Result]) -> str:
    """One row for the terminal."""
    result = results[row.name]
    text = [f"{row.name}: {row.title}"]
    for name, figures in result.items():
        ratio = "" if name == "hesper" else times(figures["median"] / result["hesper"]["median"])
        text.append(
            f"  {NAMES[name]:<22}{shown(figures['median']):>10}  p99 {shown(figures['p99']):>10}"
            f"{shown(figures['memory'], 'memory'):>10}{figures['frames']:>7} frames{ratio:>8}"
        )
    return "\n".join([*text, *(f"  > {verdict}" for verdict in row.verdicts(results))])


def machine(renderer: str) -> str:
    """What a row ran on."""
    python = f"{platform.python_implementation()} {platform.python_version()}"
    parts = f"{platform.system()} {platform.machine()}", f"{os.cpu_count()} cores", python
    return ", ".join(filter(None, (*parts, renderer, str(date.today()))))


def table(rows: list[Row], results: Mapping[str, Result]) -> str:
    """Rows as a Markdown table."""
    text = [
        "| row | work | Hesper | p99 | memory | peers (p99), and Hesper's lead | targets |",
        "|---|---|--:|--:|--:|---|---|",
    ]
    for row in rows:
        ours = results[row.name]["hesper"]
        peers = [
            f"{NAMES[name]} {shown(figures['median'])} ({shown(figures['p99'])}), "
            f"{times(figures['median'] / ours['median'])}{' scaled' if row.peer_n else ''}"
            for name, figures in results[row.name].items()
            if name != "hesper"
        ]
        verdicts = "<br>".join(map(str, row.verdicts(results))).replace("MISSED", "**missed**")
        figures = (shown(ours[figure], figure) for figure in ("median", "p99", "memory"))
        cells = f"`{row.name}`", row.title, *figures, "<br>".join(peers), verdicts
        text.append(f"| {' | '.join(cells)} |")
    return "\n".join(text)


def chart(rows: list[Row], results: Mapping[str, Result]) -> str:
    """An SVG of Hesper's lead over each row's fastest peer, on a logarithmic scale."""
    bars = [(row, ratio) for row in rows if (ratio := Beats(1).ratio(results[row.name]))]
    bottom = 50 + 18 * len(bars)

    def across(ratio: float) -> int:
        return round(560 + 130 * min(max(log10(ratio), -1.2), 2.2))

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 {bottom + 10}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="22" font-size="15">Hesper\'s speed, in multiples of the fastest '
        "peer's</text>",
    ]
    for mark in (0.1, 1, 10, 100):
        parts.append(f'<path d="M{across(mark)} 44V{bottom}" stroke="#bbb"/>')
        parts.append(f'<text x="{across(mark)}" y="38" text-anchor="middle">{mark}×</text>')
    for number, (row, ratio) in enumerate(bars):
        y, (left, right) = 50 + 18 * number, sorted((across(1), across(ratio)))
        colour, title = "#2a6fb0" if ratio >= 1 else "#d9730d", escape(row.title.replace("`", ""))
        parts += [
            f'<text x="395" y="{y + 11}" text-anchor="end">{title}</text>',
            f'<rect x="{left}" y="{y}" width="{right - left}" height="13" fill="{colour}"/>',
            f'<text x="{right + 5}" y="{y + 11}">{times(ratio)}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def write(
    results: Mapping[str, Result],
    machines: Mapping[str, str],
    record: Path = RECORD,
    page: Path = PAGE,
) -> None:
    """Add results to the record of earlier ones, and remake the page's tables and chart from it."""
    known = {row.name: row for row in all_rows(gpu=False) + all_rows(gpu=True)}
    kept = json.loads(record.read_text("utf-8")) if record.exists() else {}
    kept |= {name: {"machine": machines[name], "result": results[name]} for name in results}
    kept = {name: kept[name] for name in known if name in kept}
    entries = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in kept.items())
    record.write_text("{\n" + ",\n".join(entries) + "\n}\n", "utf-8")

    rows, results = [known[name] for name in kept], {n: e["result"] for n, e in kept.items()}
    charted = [row for row in rows if row.driver in ("noop", None)]
    page.with_suffix(".svg").write_text(chart(charted, results), "utf-8")
    judged = [v.met for row in rows for v in row.verdicts(results) if v.met is not None]
    parts = [
        f"![Hesper's lead over the fastest peer in each row]({page.stem}.svg)",
        f"{sum(judged)} of {len(judged)} targets are met.",
    ]
    for driver, heading in SECTIONS.items():
        if section := [row for row in rows if row.driver == driver]:
            used = "; ".join(sorted({kept[row.name]["machine"] for row in section}))
            parts += [f"### {heading}", f"{used}.", table(section, results)]
    block = "\n\n".join([MARKERS[0], *parts, MARKERS[1]])
    text = re.sub(".*".join(MARKERS), lambda _: block, page.read_text("utf-8"), flags=re.S)
    page.write_text(text, "utf-8")
