"""Why one move is better than another, from the cards and their figures."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from cardsim.model.advice import Point, Valued
from cardsim.model.estimate import Estimate, number
from cardsim.model.scenario import Scenario

CLEAR = 3  # standard errors
LEAST_GAP = 0.005


def _texts(ours: Estimate, theirs: Estimate, percent: bool, signed: bool = False) -> list[str]:
    """Two figures, to as many places as tell them apart."""
    gap = abs(ours.mean - theirs.mean) * (100 if percent else 1)
    places = max(0 if percent else 1, min(math.ceil(-math.log10(gap / 2)), 4)) if gap else 1
    return [number(each.mean, places, percent, signed) for each in (ours, theirs)]


def chances(ours: float, theirs: float) -> list[str]:
    """Two chances, to as many places as tell them apart."""
    return [number(each, int(LEAST_GAP < abs(ours - theirs) < 0.02), percent=True) for each in (ours, theirs)]


def argued(points: Iterable[Point], otherwise: str) -> str:
    """The first point that favours the advice."""
    return next((each.words for each in points if each.gap > LEAST_GAP), otherwise)


def _measured(scenario: Scenario, best: Valued, other: Valued) -> Iterator[Point]:
    """Each of the game's reasons whose chance clearly differs between the moves."""
    for name, (phrase, is_good) in scenario.game.advice.reasons.items():
        if name in best.figures and name in other.figures:
            ours, theirs = best.figures[name], other.figures[name]
            gap = (ours.mean - theirs.mean) * (1 if is_good else -1)
            if gap > CLEAR * math.hypot(ours.se, theirs.se):
                often, rival = chances(ours.mean, theirs.mean)
                yield Point(gap, f"{best.name} {phrase.format(often)}, against {rival} for {other.name}")


def reason(scenario: Scenario, best: Valued, other: Valued, view: Any = None) -> str:
    """By what the game makes of the cards in view, and its measure with the widest gap. Or by the Result."""
    game, rules = scenario.game, scenario.rules
    of_cards = [] if view is None else game.advice.points(rules, view, best.move, other.move)
    metric = game.result(rules)
    ours, theirs = _texts(best.value, other.value, metric.percent, metric.signed)
    said = argued(of_cards, ""), argued(sorted(_measured(scenario, best, other), reverse=True), "")
    plain = f"{metric.title.lower()}: {ours} for {best.name}, against {theirs} for {other.name}"
    return "; ".join(filter(None, said)) or plain


def reversal(table: Scenario, better: str, advised: str, gain: Estimate) -> str:
    """That the advice does not hold against a table's opponents."""
    by = gain.text(table.game.result(table.rules).percent)
    return f"The advice reverses if the others play {table.against.text}: {better} beats {advised} by {by}."
