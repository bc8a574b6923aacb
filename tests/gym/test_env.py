import copy
import pickle

import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from engine import BadType, BadValue, Camera, Game, HesperError, NotFound, Position, SeenBy
from engine.gym import GameEnv
from engine.runtime.replay.playback import Playback, Replay
from tests.gym.orchard import Basket, Picker, Presses, clicker, duellists, orchard, picking


def started(game=orchard, *arguments, **options):
    env = GameEnv(game, *arguments, **options)
    env.reset(seed=1)
    return env


def play(env, *names):
    return [env.step(env.action_names.index(name)) for name in names]


def rewards(env, *names):
    return [step[1] for step in play(env, *names)]


@pytest.mark.parametrize(
    ("game", "options"), [(orchard, {}), (clicker, {"pointer": (4, 2)}), (duellists, {})]
)
def test_any_game_passes_gymnasiums_checks(game, options):
    check_env(GameEnv(game, **options), skip_render_check=True)


def test_the_default_choices_lean_nine_ways_with_and_without_each_button():
    names = GameEnv(orchard).action_names
    assert len({*names}) == 18
    assert names[0] == "-"
    assert {"right", "left+up", "right+down+action"} < {*names}


def test_a_choice_is_held_for_the_whole_step():
    env = started(frame_skip=5)
    play(env, "right", "right", "-")
    assert (env.sim.ticks, env.sim.world.single(Picker)[1].steps) == (15, 10)


def test_a_kept_action_is_pressed_once_unless_it_is_tapped():
    assert rewards(started(), "action", "action", "-", "action") == [1, 0, 0, 1]
    assert rewards(started(tap="action"), "action", "action", "-", "action") == [1, 1, 0, 1]


def test_a_seed_is_the_games_own_and_decides_the_later_episodes():
    def digests(seed):
        env = GameEnv(orchard)
        return [(env.reset(seed=given), env.sim.digest())[1] for given in (seed, None, None)]

    assert digests(7) == digests(np.int64(7))
    assert digests(7)[0] == orchard.simulate(7).digest()
    assert len({*digests(7), *digests(8)}) == 6


def test_a_score_is_followed_into_the_next_scene_but_starting_again_is_no_loss():
    assert rewards(started(), "action", "up", "action", "down", "-") == [1, 100, 1, 5, 0]


def test_reward_comes_from_a_score_or_a_function():
    env = started(score=lambda world: world.single(Picker)[1].steps)
    assert rewards(env, "right", "-", "right") == [4, 0, 4]
    assert rewards(started(reward=lambda world: -world.tick), "-", "-") == [-4, -8]


@pytest.mark.parametrize("score", [None, lambda world: world.resource(Basket).apples])
def test_leaving_the_given_scene_ends_the_episode_as_that_scene_saw_it(score):
    env = started(orchard, lambda w: [w.resource(Basket).apples], scene=picking, score=score)
    steps = [(seen[0], *rest[:3]) for seen, *rest in play(env, "up", "down")]
    assert steps == [(100, 100, False, False), (105, 5, True, False)]
    assert env.sim.ticks == 5
    with pytest.raises(ResetNeeded, match="over"):
        env.step(0)


def test_quitting_and_done_end_an_episode_and_the_time_limit_cuts_it_short():
    assert started(actions=["pause"]).step(0)[2:4] == (True, False)
    env = started(done=lambda world: world.tick == 6)
    assert [step[2] for step in play(env, "-", "-")] == [False, True]
    env = started(time_limit=0.1)
    assert [step[2:4] for step in play(env, "-", "-")] == [(False, False), (False, True)]
    assert env.sim.ticks == 6


def test_the_state_holds_resources_and_then_a_row_for_each_entity():
    env = started()
    seen = play(env, "right+action")[0][0]
    x = env.sim.world.single(Position)[1].x
    assert seen[0] == 1
    assert 0 < seen[1] <= 1
    assert seen[2:].tolist() == pytest.approx([x, 8, 60, 0, 0, 4] + [0] * (len(seen) - 8))


def test_the_state_keeps_its_shape_whatever_comes_and_goes():
    env = started()
    for _ in range(100):
        env.sim.world.spawn(Position(float("inf"), float("nan")))
    assert all(step[0] in env.observation_space for step in play(env, "-", "down", "-"))


def test_a_functions_results_are_new_arrays_in_a_space_that_fits():
    kept = np.zeros((2, 2), np.int16)
    env = started(orchard, lambda w: {"grid": kept, "time": w.tick and w.tick / 8})
    seen = env.step(0)[0]
    assert seen in env.observation_space
    assert (seen["time"], seen["grid"].dtype) == (0.5, np.int16)
    assert not np.shares_memory(seen["grid"], kept)
    env = started(orchard, lambda world: "x" * world.tick, observation_space=spaces.Text(9))
    assert env.step(0)[0] == "xxxx"
    with pytest.raises(BadValue, match=r"shape \(4,\), but the first had \(0,\)"):
        started(orchard, lambda world: [0] * world.tick).step(0)


@pytest.mark.gl
def test_pixels_are_the_picture_at_a_chosen_size():
    env = started(orchard, "pixels", render_mode="rgb_array")
    seen = play(env, "right")[0][0]
    assert np.array_equal(seen, env.sim.screenshot())
    assert np.array_equal(seen, env.render())
    assert seen[8, int(env.sim.world.single(Position)[1].x)].tolist() == [255, 0, 0]
    small = play(started(orchard, "pixels", size=(8, 4), grey=True), "right")[0][0]
    assert small.shape == (4, 8)
    assert small.mean() == pytest.approx(0.299 * seen[..., 0].mean(), abs=0.2)


def test_a_pointer_clicks_the_middle_of_its_cell():
    env = started(clicker, pointer=(2, 2), actions=["-", "click"])
    moves = (1, 0, 1), (0, 0, 1), (1, 1, 0), (0, 1, 0)
    assert [env.step(np.array(move))[1] for move in moves] == [0, 0, 0, 1]
    assert env.sim.world.input.mouse == (240, 45)


def test_other_seats_are_played_by_the_bot_or_an_opponent():
    def counts(**options):
        env = started(duellists, **options)
        play(env, "action", "-", "-")
        return env.sim.world.resource(Presses).counts

    assert counts() == [1, 4]
    assert counts(player=1) == [4, 1]
    assert counts(opponent=lambda world, player: []) == [1, 0]


@pytest.mark.parametrize("game", [orchard, duellists])
def test_a_clone_goes_on_as_the_episode_did_wherever_it_is_restored(game):
    def rest(env):
        steps = play(env, "action", "right", "action")
        return [step[1:] for step in steps], env.sim.digest(), env.np_random.bit_generator.state

    env = started(game, time_limit=16 / 60)
    play(env, "action")
    clone, copies = env.clone_state(), [pickle.loads(pickle.dumps(env)), copy.deepcopy(env)]
    expected = rest(env)
    for saved in clone, clone, pickle.loads(pickle.dumps(clone)):
        for each in env, started(game, time_limit=16 / 60):
            each.restore_state(saved)
            assert rest(each) == expected
        env.reset(seed=1)
    assert [rest(each) for each in copies] == [expected] * 2


def test_a_long_episode_pickles():
    env = started(frame_skip=1)
    play(env, *["-"] * 3000)
    assert pickle.loads(pickle.dumps(env)).sim.digest() == env.sim.digest()


@pytest.mark.parametrize(
    ("game", "options"), [(orchard, {}), (orchard, {"resources": [Basket(3)]}), (duellists, {})]
)
def test_a_replay_plays_the_episode_without_what_was_undone(game, options, tmp_path):
    env = started(game, **options)
    play(env, "right", "action")
    clone = env.clone_state()
    play(env, "left", "left")
    env.restore_state(clone)
    play(env, "up")
    env.save_replay(tmp_path / "run.replay")
    playback = Playback(game, Replay.load(tmp_path / "run.replay"))
    playback.play_to(len(playback.replay))
    assert (playback.sim.ticks, playback.sim.digest()) == (12, env.sim.digest())


def test_an_episode_that_was_meddled_with_has_no_replay(tmp_path):
    env = started()
    env.sim.world.resource(Basket).apples = 9
    with pytest.raises(HesperError, match="only through step"):
        env.save_replay(tmp_path / "run.replay")
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"game": picking}, BadType, "takes a Game"),
        ({"observe": "rgb"}, BadValue, '"pixels"'),
        ({"observe": lambda world: world}, BadType, "numbers of one shape"),
        ({"observe": "pixels", "size": 84}, BadValue, "two whole numbers"),
        ({"size": (84, 84)}, BadValue, "for pixels"),
        ({"actions": ["left+jmup"]}, NotFound, "jmup"),
        ({"actions": "left"}, BadType, "a list"),
        ({"frame_skip": 0}, BadValue, "frame_skip"),
        ({"reward": 1}, BadType, "reward is a function"),
        ({"player": 1}, BadValue, "no such seat"),
        ({"render_mode": "ansi"}, BadValue, "rgb_array"),
    ],
)
def test_a_wrong_option_is_named(options, error, words):
    with pytest.raises(error, match=words):
        GameEnv(**{"game": orchard, **options})


@pytest.mark.parametrize("action", [-1, 18, 1.0, "left", None, (0, 0, 0)])
def test_a_wrong_action_changes_nothing(action):
    env = started()
    with pytest.raises(BadValue, match="not in the action space"):
        env.step(action)
    assert env.sim.ticks == 0


def debts(world):
    basket = world.add_resource(Basket())

    def rules(world):
        basket.apples += 3 * world.input.pressed("right") - 3 * world.input.pressed("left")
        if world.input.pressed("up"):
            world.push(sign)
        if world.input.pressed("down"):
            world.switch(debts)

    world.add_systems(rules)


def sign(world):
    world.add_systems(lambda world: world.input.pressed("action") and world.pop())


debtor = Game("Debts", debts, status=lambda w: {"score": w.resource(Basket, Basket()).apples})


@pytest.mark.parametrize(("way", "points"), [("left", -3), ("right", 3)])
def test_a_score_that_is_hidden_or_starts_again_is_paid_once(way, points):
    paid = rewards(started(debtor), way, "up", "action", way, "down", way)
    assert paid == [points, 0, 0, points, 0, points]
    _, (_, reward, ended, _, info) = play(started(debtor, scene=debts), way, "up")
    assert (reward, ended, info["score"]) == (0, True, points)


def cockpits(world):
    for player, colour in enumerate(("red", "blue")):
        world.spawn(Camera(world.size, background=colour), SeenBy(player))


@pytest.mark.gl
@pytest.mark.parametrize(("player", "colour"), [(0, [255, 0, 0]), (1, [0, 0, 255])])
def test_pixels_are_the_view_of_the_agents_seat(player, colour):
    env = started(Game("Cockpits", cockpits, (8, 8), players=2), "pixels", player=player)
    clone = pickle.loads(pickle.dumps(env.clone_state()))
    assert env.step(0)[0][4, 4].tolist() == colour
    env.restore_state(clone)
    assert env.step(0)[0][4, 4].tolist() == colour
