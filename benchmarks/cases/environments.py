"""Gymnasium environments under random actions, four frames a step, each as `make` gives it."""

import os
from itertools import cycle
from random import Random

import gymnasium

from benchmarks.work import Work

# An environment asks Mesa for this itself, but here the worker opens the renderer first.
os.environ["LP_NUM_THREADS"] = "0"


def _play(env, n):
    """A frame is n steps, with a reset whenever an episode ends."""
    chance = Random(1)
    actions = cycle([chance.randrange(env.action_space.n) for _ in range(10_007)])
    seen = env.reset(seed=1)[0]

    def frame():
        nonlocal seen
        for _ in range(n):
            seen, _, ended, cut_short, _ = env.step(next(actions))
            if ended or cut_short:
                env.reset()

    def check():
        if len({*seen.ravel().tolist()}) < 4:
            raise RuntimeError("The observation is blank.")
        return [int(env.action_space.n), seen.ndim]

    return Work(frame, check)


def invaders_hesper(n, pixels=False, plain=False):
    from games.invaders import training

    options = {"observe": "pixels" if pixels else "state"} | (
        {"scene": training.plain} if plain else {}
    )
    return _play(gymnasium.make("engine.gym:Hesper/Invaders-v0", **options), n)


def invaders_ale(n, pixels=False, plain=False):
    observe = "rgb" if pixels else "ram"
    return _play(gymnasium.make("ale_py:ALE/SpaceInvaders-v5", obs_type=observe), n)
