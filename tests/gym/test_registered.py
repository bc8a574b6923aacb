import os
import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cloudpickle
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import engine.gym  # noqa: F401
from engine.runtime.replay.playback import Playback, Replay
from examples.learning import snake
from games.invaders.training import plain

IDS = [f"Hesper/{name}-v0" for name in ("Snake", "Invaders", "Dungeon")]


def wander(env, steps):
    env.action_space.seed(3)
    for _ in range(steps):
        seen, _, ended, _, _ = env.step(env.action_space.sample())
        assert seen in env.observation_space
        if ended:
            break
    return ended


@pytest.mark.gl
@pytest.mark.parametrize("observe", ["state", pytest.param("pixels", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", IDS)
def test_the_games_pass_gymnasiums_checks(name, observe):
    check_env(gymnasium.make(name, observe=observe).unwrapped)


@pytest.mark.parametrize("dumps", [pickle.dumps, cloudpickle.dumps], ids=["pickle", "as Ray does"])
@pytest.mark.parametrize("name", IDS)
def test_a_game_starts_in_play_pickles_and_leaves_a_replay(name, dumps, tmp_path):
    env = gymnasium.make(name)
    env.reset(seed=2)
    assert env.unwrapped.sim.world.scene in ("play", "floor")
    wander(env, 5)
    twin = pickle.loads(dumps(env))
    for each in env, twin:
        wander(each, 10)
    twin.unwrapped.save_replay(tmp_path / "run.replay")
    playback = Playback(env.unwrapped.game, Replay.load(tmp_path / "run.replay"))
    playback.play_to(len(playback.replay))
    assert playback.sim.digest() == env.unwrapped.sim.digest()


@pytest.mark.parametrize("name", IDS[:2])
def test_random_play_ends_in_a_loss(name):
    env = gymnasium.make(name)
    env.reset(seed=2)
    assert wander(env, 3000)


def test_plain_invaders_is_the_same_game_and_leaves_a_replay(tmp_path):
    def episode(env):
        env.reset(seed=2)
        env.action_space.seed(3)
        steps = [env.step(env.action_space.sample())]
        while not steps[-1][2]:
            steps.append(env.step(env.action_space.sample()))
        return [(seen.tolist(), *rest) for seen, *rest in steps]

    env = gymnasium.make(IDS[1], scene=plain).unwrapped
    steps = episode(env)
    assert steps == episode(gymnasium.make(IDS[1]))
    assert sum(step[1] for step in steps) == steps[-1][4]["score"] > 0
    env.save_replay(tmp_path / "run.replay")
    playback = Playback(env.game, Replay.load(tmp_path / "run.replay"))
    playback.play_to(len(playback.replay))
    assert playback.sim.digest() == env.sim.digest()


@pytest.mark.parametrize("name", ["snake", "invaders", "dungeon"])
def test_a_build_of_a_game_takes_in_nothing_for_training(name):
    code = f"""
import sys
from engine.tools.bundle.source import find_source
for module in find_source({name!r}).modules():
    print(module.name, *module.imports())
print(*sys.modules)
"""
    taken = in_fresh_process(code).split()
    assert f"games.{name}.scenes" in taken
    assert [module for module in taken if "gym" in module or "training" in module] == []


def test_a_step_of_snake_is_a_tile():
    env = gymnasium.make(IDS[0])
    env.reset(seed=2)
    heads = [np.argwhere(env.step(way)[0] == snake.HEAD).tolist() for way in (0, 0, 1, 2)]
    assert heads == [[[6, 8]], [[6, 9]], [[7, 9]], [[7, 8]]]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("name", IDS)
def test_sync_and_async_vectors_agree_through_a_reset(name):
    def run(mode):
        envs = gymnasium.make_vec(name, 2, mode, time_limit=0.5)
        try:
            seen = [envs.reset(seed=5)[0]] + [envs.step([1, step % 3])[0] for step in range(10)]
        finally:
            envs.close()
        return np.array(seen)

    seen = run("sync")
    assert np.array_equal(seen, run("async"))
    assert not np.array_equal(seen[-1, 0], seen[-1, 1])


def in_fresh_process(code):
    """Run it with no display. A hang is a failure."""
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "LP_NUM_THREADS")}
    env["LIBGL_ALWAYS_SOFTWARE"] = "1"
    command, root = [sys.executable, "-c", code], Path(__file__).parents[2]
    # Only a shader that isn't cached yet wakes the threads of Mesa's cache.
    with TemporaryDirectory() as env["MESA_SHADER_CACHE_DIR"]:
        done = subprocess.run(
            command, env=env, cwd=root, capture_output=True, text=True, timeout=240
        )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.gl
@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_forked_workers_draw_whether_or_not_their_parent_has():
    code = """
import gymnasium, numpy, engine.gym
def run(name, mode, **options):
    envs = gymnasium.make_vec(name, 2, mode, options, observe="pixels", size=(84, 84))
    envs.reset(seed=1)
    seen = [envs.step([1, 2])[0] for _ in range(8)]
    envs.close()
    return numpy.array(seen)
first = run("Hesper/Invaders-v0", "async", context="fork")
print(first.any(), (first == run("Hesper/Invaders-v0", "sync")).all())
forked = run("Hesper/Dungeon-v0", "async", context="fork")
print(forked.any(), (forked == run("Hesper/Dungeon-v0", "sync")).all())
"""
    assert in_fresh_process(code).split() == ["True"] * 4


@pytest.mark.gl
@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_fork_whose_driver_is_lost_says_so():
    code = """
import os
from engine import NoDisplay
from tests.gym.orchard import orchard
sim = orchard.simulate()
sim.screenshot()
if not os.fork():
    try:
        sim.screenshot()
    except NoDisplay as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
sim.screenshot()
"""
    assert 'context="spawn"' in in_fresh_process(code)


@pytest.mark.slow
def test_the_example_learns_snake():
    values, _ = snake.train(rounds=6)
    agent, chance = (
        np.mean([snake.play(values, whim, 40, seed)[0] for seed in snake.UNSEEN_SEEDS[:6]])
        for whim in (0, 1)
    )
    assert agent > max(5 * chance, 100)
