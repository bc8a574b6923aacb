"""Learns Snake by Q-learning, then plays seeds that it has never seen.

python examples/learning/snake.py          on this core
python examples/learning/snake.py --ray    on Ray's workers (pip install ray)
"""

import argparse
import os
import site
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gymnasium
import numpy as np

from games.snake.training import APPLE, BODY, HEAD, NECK, WALL

WAYS = ((0, 1), (1, 0), (0, -1), (-1, 0))
"""The row and column steps of the four actions, clockwise from "right"."""
SITUATIONS, TURNS = 2**3 * 3**2, 3
ROUNDS, EPISODES, DISCOUNT, RATE = 12, 6, 0.8, 0.05
UNSEEN_SEEDS = range(1_000_000, 1_000_020)

Move = tuple[int, int, float, int | None]
"""A situation, the turn that was taken, its worth, and the next situation unless that ended it."""


def perceive(board: Any) -> tuple[int, int]:
    """The snake's heading, and a number for what blocks its three ways and where the apple lies."""
    (rows, columns), flat = board.shape, board.tobytes()
    y, x = divmod(flat.index(HEAD), columns)
    around = [board[(y + dy) % rows, (x + dx) % columns] for dy, dx in WAYS]
    heading, situation = (around.index(NECK) + 2) % 4, 0
    for turn in (-1, 0, 1):
        situation = 2 * situation + int(around[(heading + turn) % 4] in (WALL, BODY))
    row, column = divmod(flat.find(APPLE), columns)
    for dy, dx in WAYS[heading], WAYS[(heading + 1) % 4]:
        toward = (row - y) * dy + (column - x) * dx
        situation = 3 * situation + (toward > 0) - (toward < 0) + 1
    return heading, situation


def play(values: Any, whim: float, seconds: int, seed: int) -> tuple[float, list[Move]]:
    """One episode's score and moves. A share `whim` of its turns are at random."""
    env = gymnasium.make("engine.gym:Hesper/Snake-v0", time_limit=seconds)
    chance, score, moves, over = np.random.default_rng(seed), 0.0, [], False
    heading, situation = perceive(env.reset(seed=seed)[0])
    while not over:
        turn = int(chance.integers(TURNS) if chance.random() < whim else values[situation].argmax())
        board, points, crashed, out_of_time, _ = env.step((heading + turn - 1) % 4)
        heading, following = perceive(board)
        worth = -1 if crashed else min(float(points), 1)
        moves.append((situation, turn, worth, None if crashed else following))
        score, situation, over = score + float(points), following, crashed or out_of_time
    return score, moves


def train(play_all: Callable[..., Any] = map, rounds: int = ROUNDS) -> tuple[Any, int]:
    """The value of each turn in each situation, and how many steps it took to learn them."""
    values, memory, whim = np.zeros((SITUATIONS, TURNS)), list[Move](), 1.0
    for done in range(rounds):
        seeds = range(done * EPISODES, (done + 1) * EPISODES)
        for _, moves in play_all(partial(play, values, whim, 40), seeds):
            memory += moves
        whim = max(0.6 * whim, 0.1)
        # A step costs far more than an update, so each round learns from every move so far.
        for index in np.random.default_rng(done).permutation(len(memory)):
            situation, turn, worth, following = memory[index]
            worth += 0 if following is None else DISCOUNT * values[following].max()
            values[situation, turn] += RATE * (worth - values[situation, turn])
    return values, len(memory)


def on_ray(home: str) -> Callable[..., Any]:
    """Something like `map`, which spreads its calls over a Ray that keeps to this machine."""
    # The second keeps Ray on loopback, on Linux too.
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    # Without this file in its home, Ray asks the clouds' metadata servers where it is running.
    Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    os.environ.update(PYTHONUSERBASE=site.getuserbase(), HOME=home, USERPROFILE=home)
    import ray

    ray.init("local", include_dashboard=False)
    call = ray.remote(lambda function, seed: function(seed))
    return lambda function, seeds: ray.get([call.remote(function, seed) for seed in seeds])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Learns Snake.")
    parser.add_argument("--ray", action="store_true", help="play the episodes on Ray's workers")
    home = TemporaryDirectory()
    play_all = on_ray(home.name) if parser.parse_args().ray else map
    start = time.perf_counter()
    values, steps = train(play_all)
    spent = time.perf_counter() - start
    print(f"Learned from {steps:,} steps in {spent:.0f} s: {steps / spent:,.0f} steps a second.")
    for name, whim in ("Random play", 1), ("The agent", 0):
        scores = [score for score, _ in play_all(partial(play, values, whim, 120), UNSEEN_SEEDS)]
        print(f"{name} scores {np.mean(scores):.0f} on average, on {len(scores)} unseen seeds.")
