import subprocess
import sys
from math import nan

import pytest

from benchmarks import report
from benchmarks.measure import ROOT, Failure, check_same_work, summary


def test_contenders_agree_within_the_tolerance():
    check_same_work({"hesper": [3, 1.0], "arcade": [3, 1.005]}, tolerance=0.01)
    with pytest.raises(Failure, match="Arcade and Hesper did different work: number 1"):
        check_same_work({"hesper": [3, 1.0], "arcade": [3, 1.005]}, tolerance=0.001)


@pytest.mark.parametrize("theirs", [[3], [3, 1.0, 0], [3, nan]])
def test_a_peer_with_missing_extra_or_undefined_numbers_fails(theirs):
    with pytest.raises(Failure, match="pygame-ce and Hesper did different work"):
        check_same_work({"hesper": [3, 1.0], "arcade": [3, 1.0], "pygame": theirs}, tolerance=1)


def test_a_quick_row_runs_without_the_peers(tmp_path):
    command = [sys.executable, ROOT / "benchmarks/run.py", "boxes-2k", "--quick", "--only=hesper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "boxes-2k: ok (hesper)" in done.stdout


def test_writing_keeps_the_prose_and_earlier_rows_and_shows_a_miss(tmp_path):
    page = tmp_path / "performance.md"
    page.write_text("Before\n" + "\nold\n".join(report.MARKERS) + "\nAfter\n")
    for name, theirs in (("snapshot-1k", 3), ("snapshot-10k", 1)):
        result = {"hesper": summary([2], 0, 1), "pickle": summary([theirs], 0, 1)}
        report.write({name: result}, {name: "A machine"}, tmp_path / "results.json", page)
    text = page.read_text("utf-8")
    assert text.startswith("Before\n") and text.endswith("\nAfter\n") and "\nold\n" not in text
    assert "1× the fastest peer: 1.5×, met" in text and "2× pickle: 0.5×, **missed**" in text
    assert page.with_suffix(".svg").read_text("utf-8").count("snapshot and restore") == 2
