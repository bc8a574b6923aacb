"""`other_library.py own|other FILE...` plays games, and prints a digest for each.

With `other`, every sine, power and logarithm of math, numpy and random is an ulp too large.
"""

import math
import random
import sys
from itertools import islice

import numpy as np

IN_BOTH = "sin cos tan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p cbrt hypot"
IN_MATH = "asin acos atan atan2 asinh acosh atanh pow dist erf erfc gamma lgamma"
IN_NUMPY = "arcsin arccos arctan arctan2 asin acos atan atan2 power pow float_power interp angle"


def skewed(function, next_after):
    return lambda *arguments, **options: next_after(function(*arguments, **options), math.inf)


def swap_library():
    for name in f"{IN_BOTH} {IN_MATH}".split():
        setattr(math, name, skewed(getattr(math, name), math.nextafter))
        if hasattr(random, f"_{name}"):
            setattr(random, f"_{name}", getattr(math, name))
    for name in f"{IN_BOTH} {IN_NUMPY}".split():
        setattr(np, name, skewed(getattr(np, name), np.nextafter))


def digest_of(target):
    # Imported late, so that a `from math import sin` in the engine would get the other library's.
    from engine.testing import random_inputs
    from engine.tools.loading.discovery import load_game

    game = load_game(target)
    sim = game.simulate(1)
    sim.autoplay(240 if game.bot else 0)
    for given in islice(random_inputs(game, 1), 30 if "horde" in target else 180):
        sim.advance(given)
    return sim.digest()


if __name__ == "__main__":
    library, *targets = sys.argv[1:]
    if library == "other":
        swap_library()
    print(*map(digest_of, targets))
