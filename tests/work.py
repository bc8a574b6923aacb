"""Counting work instead of timing it, so that a test of growth passes on a busy machine too."""

import sys


def lines_run(function):
    """How many lines of Python the call runs. Each round of a loop counts again."""
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += event == "line"
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        function()
    finally:
        sys.settrace(before)
    return lines


def growth(make, small=100):
    """How many times more lines `make(n)()` runs when n is ten times as large."""
    make(small)()
    return lines_run(make(10 * small)) / lines_run(make(small))
