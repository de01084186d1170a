"""What each card is worth to the punter, and how well a system's tags follow that."""

from functools import lru_cache, reduce

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import work_out
from cardsim.games.twenty_one.solver.hands import Shoe, shoe_of
from cardsim.games.twenty_one.solver.play import best_values
from cardsim.games.twenty_one.stored import stored


def _mean(rules: TwentyOneRules, counts: Floats) -> float:
    """The profit of best play on a flat stake."""
    played, values = best_values(rules, work_out(rules, Shoe(tuple(counts.tolist()), True)))
    return float(played.first_cards(values).sum())


@lru_cache(maxsize=8)
def effects_of_removal(rules: TwentyOneRules) -> Floats:
    """Ace to ten: the change in the punter's mean when one card is taken out, with best play
    solved afresh.
    """
    rules = rules.for_one_round()
    counts = np.array(shoe_of(rules).counts)

    def work() -> dict[str, Floats]:
        means = [_mean(rules, (counts - card).clip(0)) for card in np.eye(10, dtype=np.int64)]
        return {"effects": np.array(means) - _mean(rules, counts)}

    return np.asarray(stored("effects", rules, work)["effects"])


def weights_of(rules: TwentyOneRules) -> Floats:
    """Ace to ten: how many ranks have each value."""
    return np.array([each / 4 for each in (*rules.PACK[:9], sum(rules.PACK[9:]))])


def correlation(rules: TwentyOneRules, tags: tuple[float, ...], effects: Floats) -> float:
    """Over the ranks of the pack."""
    matrix = np.cov(tags, effects, aweights=weights_of(rules))
    return float(matrix[0, 1] / np.sqrt(matrix[0, 0] * matrix[1, 1]))


def insurance_correlation(rules: TwentyOneRules, tags: tuple[float, ...]) -> float:
    """Any card but a ten-card is as good as another for insurance."""
    return correlation(rules, tags, 1 - np.eye(10)[9])


def best_tags(rules: TwentyOneRules, largest: int) -> tuple[float, ...]:
    """The balanced whole tags, none above `largest`, with the highest betting correlation.

    Every set is tried.
    """
    weights, effects = weights_of(rules), effects_of_removal(rules)
    effects = effects - np.average(effects, weights=weights)
    choices, found = np.arange(-largest, largest + 1), []

    def over(values: range, factors: Floats, power: int = 1) -> Floats:
        """For every choice of tags for these values, a sum over them."""
        return np.ravel(reduce(np.add.outer, [factors[value] * choices**power for value in values]))

    # The ace to the 7 are tried together, for each choice for the 8, the 9 and the ten-cards.
    low, high = range(7), range(7, 10)
    sums, squares, fits = over(low, weights), over(low, weights, 2), over(low, weights * effects)
    for place, (total, square, fit) in enumerate(
        zip(over(high, weights), over(high, weights, 2), over(high, weights * effects), strict=True)
    ):
        if len(balanced := np.flatnonzero((sums == -total) & (squares + square > 0))):
            scores = (fits[balanced] + fit) / np.sqrt(squares[balanced] + square)
            found.append(
                (round(scores.max(), 14), -square, int(balanced[scores.argmax()]) * len(choices) ** 3 + place)
            )
    tags = choices[list(np.unravel_index(max(found)[2], [len(choices)] * 10))]
    return tuple((tags / np.gcd.reduce(tags)).tolist())
