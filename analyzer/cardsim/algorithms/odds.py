"""The exact chance of each answer of a function of a random stream, by trying every way that it can go."""

from collections.abc import Callable

from cardsim.compiler.primitives.rng import Rng

MOST_WAYS = 1000


class Script:
    """Stands in for an `Rng`. It takes the branches that it is given, then the first of each new draw."""

    def __init__(self, branches: tuple[int, ...]) -> None:
        self.branches = list(branches)
        self.draws: list[list[float]] = []  # the chance of each branch, at each draw so far

    def branch(self, chances: list[float]) -> int:
        """Which way the next draw goes."""
        self.draws.append(chances)
        if len(self.draws) > len(self.branches):
            self.branches.append(0)
        return self.branches[len(self.draws) - 1]

    choice = Rng.choice

    def integers(self, limit: int) -> int:
        """As `Rng.integers`."""
        return self.branch([1 / limit] * min(limit, MOST_WAYS + 1))

    def random(self) -> "Uniform":
        """As `Rng.random`, but the number can only be compared."""
        return Uniform(self)


class Uniform:
    """A random number of which nothing is settled but the range that comparisons have narrowed it to."""

    def __init__(self, script: Script) -> None:
        self.script, self.low, self.high = script, 0.0, 1.0

    def __lt__(self, level: float) -> bool:
        if not self.low < level < self.high:
            return bool(level >= self.high)
        lower = (level - self.low) / (self.high - self.low)
        is_lower = self.script.branch([lower, 1 - lower]) == 0
        self.low, self.high = (self.low, level) if is_lower else (level, self.high)
        return is_lower

    def __gt__(self, level: float) -> bool:
        return not self < level

    __le__, __ge__ = __lt__, __gt__


def chances_of(answer: Callable[[Script], int]) -> dict[int, float] | None:
    """The chance of each value of `answer(rng)`, or None if it can go too many ways."""
    found: dict[int, float] = {}
    untried: list[tuple[tuple[int, ...], float]] = [((), 1.0)]
    for _ in range(MOST_WAYS):
        branches, chance = untried.pop()
        script = Script(branches)
        value = int(answer(script))
        for depth, (first, *others) in enumerate(script.draws[len(branches) :], len(branches)):
            taken = script.branches[:depth]
            untried += [((*taken, way), chance * share) for way, share in enumerate(others, 1)]
            chance *= first
        found[value] = found.get(value, 0.0) + chance
        if not untried:
            return found
    return None
