"""The class of `world.random`."""

from math import pi, sqrt, tau
from random import Random

from engine import maths
from engine.core.errors import BadValue

_RATIO_BOUND = 1.7155277699214135
"""√(8/e), the width of the box that the ratio-of-uniforms method draws from."""


class PortableRandom(Random):
    """A Random whose distributions use `engine.maths`, so that all machines draw alike.

    The methods that aren't here never call the system's maths library.
    """

    gauss_next: float | None

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """A normal distribution (Box and Muller). Each pair of draws serves two calls."""
        if self.gauss_next is not None:
            spare, self.gauss_next = self.gauss_next, None
            return mu + spare * sigma
        x, y = maths.direction(360 * self.random())
        radius = sqrt(2 * self.expovariate())
        self.gauss_next = y * radius
        return mu + x * radius * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """A normal distribution (Kinderman and Monahan)."""
        while True:
            across, height = self.random() - 0.5, 1 - self.random()
            ratio = _RATIO_BOUND * across / height
            if ratio * ratio <= -4 * maths.log(height):
                return mu + ratio * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        """A distribution whose logarithm is normal."""
        return maths.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        """The wait for something that happens `lambd` times in a unit of time."""
        return -maths.log(1 - self.random()) / lambd

    def paretovariate(self, alpha: float) -> float:
        """A Pareto distribution of that shape."""
        return maths.exp(self.expovariate(alpha))

    def weibullvariate(self, alpha: float, beta: float) -> float:
        """A Weibull distribution of scale `alpha` and shape `beta`."""
        return alpha * maths.pow(self.expovariate(), 1 / beta)

    def gammavariate(self, alpha: float, beta: float) -> float:
        """A gamma distribution of shape `alpha` and scale `beta` (Marsaglia and Tsang)."""
        if not (alpha > 0 and beta > 0):
            raise BadValue(f"gammavariate takes two numbers above 0, not {alpha!r} and {beta!r}.")
        if alpha < 1:
            return self.gammavariate(alpha + 1, beta) * maths.exp(-self.expovariate(alpha))
        mode = alpha - 1 / 3
        while True:
            normal = self.normalvariate()
            root = 1 + normal / sqrt(9 * mode)
            cube = root * root * root
            if cube > 0:
                fit = normal * normal / 2 + mode * (1 - cube + maths.log(cube))
                if not -self.expovariate() > fit:
                    return mode * cube * beta

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        """An angle from 0 to 2π, bunched round `mu` by `kappa` (Best and Fisher)."""
        if not kappa > 1e-6:
            return tau * self.random()
        slack = 1 / (2 * kappa)
        envelope = slack + sqrt(1 + slack * slack)
        while True:
            drawn = maths.cos(pi * self.random())
            lean = drawn / (envelope + drawn)
            if self.random() <= (1 - lean) * maths.exp(lean):
                cosine = (1 + envelope * drawn) / (envelope + drawn)
                turn = maths.acos(min(max(cosine, -1.0), 1.0))
                return (mu + (turn if self.random() > 0.5 else -turn)) % tau

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        """How many of `n` tries succeed, each with the chance `p`."""
        if n < 0 or not 0 <= p <= 1:
            raise BadValue(f"binomialvariate takes a count and a chance, not {n!r} and {p!r}.")
        successes = 0
        # The middle one of many uniform draws has a beta distribution, and settles half of them.
        while n > 200:
            rank = n // 2
            middle = self.betavariate(rank, n + 1 - rank)
            if middle < p:
                successes, n, p = successes + rank, n - rank, (p - middle) / (1 - middle)
            else:
                n, p = rank - 1, p / middle
        return successes + sum(self.random() < p for _ in range(n))
