"""Plays the examples through their input alone."""


def hold_only(sim, *actions):
    for action in sim.game.actions:
        if action in actions:
            sim.hold(action)
        else:
            sim.release(action)


def play(sim, ticks, *actions):
    hold_only(sim, *actions)
    sim.step(ticks)


def play_until(sim, done, choose=lambda world: (), limit=3000):
    """Hold the actions that `choose(world)` gives on each tick, until `done()`."""
    for _ in range(limit):
        if done():
            return
        play(sim, 1, *choose(sim.world))
    raise AssertionError(f"Still not done after {limit} ticks")


def toward(position, goal, slack=3):
    """The directions that lead from one Position to another."""
    dx, dy = goal.x - position.x, goal.y - position.y
    gaps = {"left": -dx, "right": dx, "up": -dy, "down": dy}
    return [way for way, gap in gaps.items() if gap > slack]


def through_a_snapshot(sim):
    """Restore the game in place, so that the rest of a test shows that it carries on."""
    before = sim.digest()
    sim.restore(sim.snapshot())
    assert sim.digest() == before
