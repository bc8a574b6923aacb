"""GameEnv: a game behind Gymnasium's `reset` and `step`."""

import os
from collections.abc import Callable, Iterable, Sequence
from pkgutil import resolve_name
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces

from engine.core.errors import BadType, BadValue, HesperError
from engine.core.systems import check_callable
from engine.core.ticks import TICK_RATE, to_ticks
from engine.core.world import World
from engine.gym.actions import Actions, whole_pair
from engine.gym.episode import Clone, Opponents, Standing, inputs_of
from engine.gym.observations import as_arrays, pixels
from engine.gym.state_array import StateArray
from engine.runtime.codec.names import home_module, own_modules
from engine.runtime.definition import Bot, GameDefinition
from engine.runtime.simulation import Simulation

Info = dict[str, Any]


class GameEnv(gymnasium.Env[Any, Any]):
    """Makes a game, or the `"module:name"` of one, an environment. It needs no display.

    `observe` is "state", "pixels" or a function of the world. `state` is the function behind
    "state". Pixels are `size` across and down, in colour or `grey`.
    `actions` lists the choices, as in `["-", "left", "left+action"]`. What a step shares with the
    one before it stays held, but those in `tap` are pressed afresh. With `pointer=(columns, rows)`
    an action is `(choice, column, row)`. A step is `frame_skip` ticks.
    The reward is the rise in `score(world)`, or by default in the game's own; or `reward(world)`.
    An episode starts in `scene`, with `resources` and `stored`. It ends when the game quits or
    `done(world)` is true, and without `done` when the game leaves a given `scene`. It is cut short
    after `time_limit` seconds of play.
    The agent has the seat `player`. The others are played by `opponent`, or by the game's bot.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": TICK_RATE / 4}  # noqa: RUF012

    def __init__(
        self,
        game: GameDefinition | str,
        observe: Literal["state", "pixels"] | Callable[[World], Any] = "state",
        *,
        state: Callable[[World], Any] | None = None,
        observation_space: spaces.Space[Any] | None = None,
        size: tuple[int, int] | None = None,
        grey: bool = False,
        actions: Sequence[str] | None = None,
        tap: Iterable[str] = (),
        pointer: tuple[int, int] | None = None,
        frame_skip: int = 4,
        score: Callable[[World], float] | None = None,
        reward: Callable[[World], float] | None = None,
        scene: Callable[[World], object] | None = None,
        resources: Iterable[object] = (),
        stored: Iterable[object] = (),
        done: Callable[[World], object] | None = None,
        time_limit: float | None = 1800,
        player: int = 0,
        opponent: Bot | type | None = None,
        render_mode: str | None = None,
    ) -> None:
        resources, stored = tuple(resources), tuple(stored)
        tap = (tap,) if isinstance(tap, str) else tuple(tap)
        self._options = {name: value for name, value in locals().items() if name != "self"}
        self.game = found = resolve_name(game) if isinstance(game, str) else game
        _check(found, self._options)
        self.render_mode, self.frame_skip = render_mode, frame_skip
        self.metadata = {**self.metadata, "render_fps": TICK_RATE / frame_skip}
        self._actions = Actions(found, actions, tap, pointer)
        self.action_space, self.action_names = self._actions.space, self._actions.names
        self._score, self._reward, self._scene, self._done = score, reward, scene, done
        self._last_tick = float("inf") if time_limit is None else to_ticks(time_limit)
        self._running: tuple[Simulation, Standing] | None = None
        self._observe: Callable[[World], Any]
        if observe == "pixels":
            w, h = size = found.size if size is None else whole_pair(size, "size")
            self._observe = lambda world: pixels(self.sim, size, grey)
            self.observation_space = spaces.Box(0, 255, (h, w) if grey else (h, w, 3), np.uint8)
        elif observation_space is not None and (own := observe if callable(observe) else state):
            self._observe, self.observation_space = own, observation_space
        else:
            world = self._start(0).world
            function = observe if callable(observe) else state or StateArray(world)
            self._observe, self.observation_space = as_arrays(function, world)

    @property
    def sim(self) -> Simulation:
        """The episode's simulation, to read. `reset` and `restore_state` may replace it."""
        return self._episode()[0]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start an episode. A seed is the game's own, and decides the episodes after it too."""
        seed = int(seed) if isinstance(seed, np.integer) else seed
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**62)) if seed is None else seed
        sim, opponents = self._start(seed), None
        if self.game.players > 1:
            opponents = Opponents(self.game, self._options["player"], self._options["opponent"])
        info = sim.status()
        self._running = sim, Standing(seed, opponents, self._score_of(sim.world, info))
        return self._observe(sim.world), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Play one choice for `frame_skip` ticks, or to the end. The info is `status()`."""
        sim, progress = self._episode()
        if progress.over:
            raise gymnasium.error.ResetNeeded("The episode is over. Call reset or restore_state.")
        given, rest = self._actions.inputs(progress.down, action)
        stage, done, opponents = sim.stage, self._done, progress.opponents
        inputs: list[Any] = []
        progress.down, progress.trail = rest.down, (progress.trail, inputs)
        world, stack, ended, gain = sim.world, stage.stack, False, 0.0
        for _ in range(min(self.frame_skip, self._last_tick - stage.ticks)):  # type: ignore[arg-type]
            if opponents:
                given = opponents.around(sim, given)
            inputs.append(given)
            stack = stage.stack
            sim.advance(given)
            top, given = stage.stack[-1], rest
            if done:
                ended = stage.ended or bool(done(top.world))
            else:
                ended = stage.ended or (self._scene is not None and top.scene != self._scene)
            if stage.stack is not stack and not self._reward:
                gain += self._carry_score([running.world for running in stack], ended)
            if ended:
                # The agent's functions get the scene that it played, not the game-over screen.
                break
            world = top.world
        info = sim.status()
        if ended and stage.stack is not stack and not info["score"]:
            info["score"] = sim._status_of([running.world for running in stack])["score"]
        if self._reward:
            gain = self._reward(world)
        elif stage.stack is stack or not ended:
            before, progress.score = progress.score, self._score_of(world, info)
            gain += progress.score - before
        truncated = not ended and stage.ticks >= self._last_tick
        progress.over = ended or truncated
        return self._observe(world), float(gain), ended, truncated, info

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, the picture at the game's size."""
        return pixels(self.sim, self.game.size) if self.render_mode else None

    def clone_state(self) -> Clone:
        """This moment of the episode, to go back to any number of times."""
        sim, progress = self._episode()
        return Clone(sim.snapshot(), progress.copy(), (self, sim))

    def restore_state(self, clone: Clone) -> None:
        """Go on from a clone: of this episode, of another, or from a like environment."""
        if not isinstance(clone, Clone):
            raise BadType(f"restore_state takes what clone_state returned, not {clone!r:.60}.")
        self._running = clone.resume(self, self._start)

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Write the episode so far, without what a restore undid, for `hesper replay`."""
        from engine.runtime.recorder import Recorder

        sim, progress = self._episode()
        recorder = Recorder(self.game, progress.seed)
        if any(self._options[name] for name in ("scene", "resources", "stored")):
            recorder.sim = self._start(progress.seed)
            recorder.start_from_here()
        for given in inputs_of(progress.trail):
            recorder.step(given)
        if recorder.sim.digest() != sim.digest():
            raise HesperError(
                "The episode doesn't play the same way twice, so it has no replay. Change the "
                "game only through step, and try check_determinism."
            )
        recorder.save(path)

    def __reduce__(self) -> tuple[Any, ...]:
        options = {**self._options, "game": _name_of(self.game) or self.game}
        clone = self.clone_state() if self._running else None
        return (
            _rebuild,
            (type(self), options),
            (clone, self._np_random, self._np_random_seed, self.spec),
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        clone, self._np_random, self._np_random_seed, self.spec = state
        if clone:
            self.restore_state(clone)

    def _episode(self) -> tuple[Simulation, Standing]:
        if self._running is None:
            raise gymnasium.error.ResetNeeded("There is no episode yet. Call reset first.")
        return self._running

    def _start(self, seed: int) -> Simulation:
        resources, stored = self._options["resources"], self._options["stored"]
        sim = Simulation(self.game, seed, self._scene, resources=resources, stored=stored)
        if self.game.players > 1:
            sim.stage.host.local_player = self._options["player"]
        return sim

    def _score_of(self, world: World, status: Info) -> float:
        if self._reward:
            return 0
        return self._score(world) if self._score else status["score"]

    def _carry_score(self, left: list[World], ended: bool) -> float:
        """The gain up to a change of scene. A score that starts again there is no loss."""
        sim, progress = self._episode()
        before, last = progress.score, self._score_of(left[-1], sim._status_of(left))
        is_unread = ended and self._score
        now = progress.score = last if is_unread else self._score_of(sim.world, sim.status())
        if sim.worlds[0] is not left[0]:
            progress.covered = 0
        elif last and not now:
            progress.covered = last
        elif now and not last:
            # The overlay that hid the score has gone, and what it hid was paid for already.
            covered, progress.covered = progress.covered, 0
            return now - covered - before
        # Going from a score below 0 to a fresh one is no gain either.
        return (max(last, now) if now else last) - before


def _check(game: object, options: Info) -> None:
    if not isinstance(game, GameDefinition):
        raise BadType(f'GameEnv takes a Game, or its "module:name", not {game!r:.60}.')
    observe, skip, mode = options["observe"], options["frame_skip"], options["render_mode"]
    if not (callable(observe) or observe in ("state", "pixels")):
        raise BadValue(f'observe is "state", "pixels" or a function of the world, not {observe!r}.')
    for name in ("observe", "state", "score", "reward", "done"):
        if options[name] is not None and not (name == "observe" and isinstance(observe, str)):
            check_callable(options[name], name, ("world",))
    if observe != "pixels" and (options["size"] or options["grey"]):
        raise BadValue('size and grey are for pixels. Give observe="pixels" too.')
    is_own = callable(observe) or (observe == "state" and options["state"])
    if options["observation_space"] is not None and not is_own:
        raise BadValue("observation_space describes a function's results. Give one as observe.")
    if type(skip) is not int or skip < 1:
        raise BadValue(f"frame_skip is a whole number of ticks from 1 up, not {skip!r}.")
    if options["player"] not in range(game.players) or (options["opponent"] and game.players == 1):
        raise BadValue(
            f"{game.title} has players={game.players}, counted from 0, so it has no such seat."
        )
    if mode not in (None, "rgb_array"):
        raise BadValue(f'render_mode is "rgb_array" or None, not {mode!r}.')


def _name_of(game: GameDefinition) -> str | None:
    """Where another process can import the game from. By value, its lambdas wouldn't pickle."""
    for module in own_modules(home_module(game.scene)):
        if module.__name__ not in ("__main__", "__mp_main__"):
            for name, value in vars(module).items():
                if value is game:
                    return f"{module.__name__}:{name}"
    return None


def _rebuild(kind: type[GameEnv], options: Info) -> GameEnv:
    env = kind.__new__(kind)
    GameEnv.__init__(env, **options)
    return env
