"""Why one move is better than another, from their figures."""

import math
from collections.abc import Iterator, Mapping

from cardsim.model.advice import Valued
from cardsim.model.estimate import Estimate, number
from cardsim.model.scenario import Scenario

CLEAR = 3  # standard errors
LEAST_GAP = 0.005


def _texts(ours: Estimate, theirs: Estimate, percent: bool, signed: bool = False) -> list[str]:
    """Two figures, to as many places as tell them apart."""
    gap = abs(ours.mean - theirs.mean) * (100 if percent else 1)
    places = max(0 if percent else 1, min(math.ceil(-math.log10(gap / 2)), 4)) if gap else 1
    return [number(each.mean, places, percent, signed) for each in (ours, theirs)]


def _favourable(scenario: Scenario, best: Valued, other: Valued) -> Iterator[tuple[float, str, str]]:
    """Each chance that clearly favours the best move: the gap, its name and its phrase."""
    reasons: Mapping[str, tuple[str, bool]] = scenario.game.advice.reasons
    for name, (phrase, is_good) in reasons.items():
        if name in best.figures and name in other.figures:
            ours, theirs = best.figures[name], other.figures[name]
            gap = (ours.mean - theirs.mean) * (1 if is_good else -1)
            if gap > max(CLEAR * math.hypot(ours.se, theirs.se), LEAST_GAP):
                yield gap, name, phrase


def reason(scenario: Scenario, best: Valued, other: Valued) -> str:
    """By the game's reason with the widest gap, or else by the Result."""
    if found := max(_favourable(scenario, best, other), default=None):
        _, name, phrase = found
        ours, theirs = _texts(best.figures[name], other.figures[name], percent=True)
        return f"{best.name} {phrase.format(ours)}, against {theirs} for {other.name}"
    metric = scenario.game.result(scenario.rules)
    ours, theirs = _texts(best.value, other.value, metric.percent, metric.signed)
    return f"{metric.title.lower()}: {ours} for {best.name}, against {theirs} for {other.name}"


def reversal(table: Scenario, better: str, advised: str, gain: Estimate) -> str:
    """That the advice does not hold against a table's opponents."""
    by = gain.text(table.game.result(table.rules).percent)
    return f"The advice reverses if the others play {table.against.text}: {better} beats {advised} by {by}."
