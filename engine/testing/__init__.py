"""Helpers for testing a game without a window. They need no test framework."""

from engine.testing.determinism import check_determinism
from engine.testing.events import assert_emitted, assert_played
from engine.testing.monkey import random_inputs, run_monkey
from engine.testing.replays import check_replay
from engine.testing.stepping import play_script, step_until
from engine.testing.widgets import click, drag, locate

__all__ = [
    "assert_emitted",
    "assert_played",
    "check_determinism",
    "check_replay",
    "click",
    "drag",
    "locate",
    "play_script",
    "random_inputs",
    "run_monkey",
    "step_until",
]
