"""The exact value of a way to play, with every figure that the simulator measures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import STAKED, STANDING
from cardsim.games.twenty_one.round.measures import WAS_CHECKED, WAS_SPLIT, hand_rows, row_of_kind
from cardsim.games.twenty_one.round.settlement import line_paid_once, outcomes, suits, winnings
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import Banker, Problem, chances_of
from cardsim.games.twenty_one.solver.hands import KINDS, ORIGINS, PAIRING, SecondCards, shoe_of
from cardsim.games.twenty_one.solver.play import (
    TIE,
    Moves,
    Punter,
    Round,
    best_punter,
    chance_of,
    made,
    round_of,
)
from cardsim.games.twenty_one.standings import BUST, PONTOON, RESCUED, STAKES, STANDINGS, SURRENDERED
from cardsim.games.twenty_one.views import SPLIT, STICK, SURRENDER
from cardsim.model.scenario import breakdown_of

_NOISE = 1e-15  # what subtraction leaves of a chance of 0
_MORE_THAN_THE_HANDS = 8  # of a split, so that one sum can hold what they win and how many lose


# How the results of a split's hands add up, for the chance of winning a round and its standard deviation
#
# Given the banker's hand, each hand's own chances are exact, and so is the number of hands. They are then
# added as if independent, which they are in an infinite shoe and very nearly are in a finite one.


class Spread(NamedTuple):
    """Results, and their chances in each of several cases."""

    results: Ints
    chances: Floats  # [result, case]


def gathered(results: Ints, chances: Floats) -> Spread:
    """With equal results as one, and without those that cannot happen."""
    happens = chances.any(axis=1)
    distinct, places = np.unique(results[happens], return_inverse=True)
    totals = np.zeros((len(distinct), chances.shape[1]))
    np.add.at(totals, places, chances[happens])
    return Spread(distinct, totals)


def _either(spreads: list[Spread]) -> Spread:
    return gathered(*map(np.concatenate, zip(*spreads, strict=True)))


def _both(one: Spread, other: Spread) -> Spread:
    chances = one.chances[:, None] * other.chances
    return gathered(np.add.outer(one.results, other.results).ravel(), chances.reshape(-1, chances.shape[2]))


def _given_it_happens(spread: Spread) -> Spread:
    total = spread.chances.sum(axis=0)
    return Spread(spread.results, spread.chances / np.where(total > 0, total, 1))


def of_a_split(unpaired: Spread, paired: Spread, endings: dict[SecondCards, Floats]) -> Spread:
    """The total of a split, from each kind of hand's results and the chance of each number of hands."""
    unpaired, paired = _given_it_happens(unpaired), _given_it_happens(paired)
    cases = unpaired.chances.shape[1]
    sums = [Spread(np.zeros(1, np.int64), np.ones((1, cases)))]
    for _ in range(max(ending.unpaired for ending in endings)):
        sums.append(_both(sums[-1], unpaired))
    total = Spread(np.zeros(0, np.int64), np.zeros((0, cases)))
    for count in range(max(ending.paired for ending in endings), -1, -1):
        alike = [(sums[end.unpaired], chance) for end, chance in endings.items() if end.paired == count]
        total = _either(
            [_both(total, paired), *(Spread(each.results, each.chances * p) for each, p in alike)]
        )
    return total


# A whole round


def _share_out_busts(ends: Floats) -> None:
    """Where the banker's way depends on the draws, subtraction gives only the sum over his standings."""
    usual = ends[:, BUST + 1 :].sum(axis=(0, 1))
    usual[:, 0] += ~usual.any(axis=1)
    ends[:, BUST] = ends[:, BUST].sum(axis=-1, keepdims=True) * usual / usual.sum(axis=1, keepdims=True)


def ends_of(played: Round, moves: Moves, cards: Floats) -> Floats:
    """[origin, stake, standing, banker, his standing]: how often hands end so, on these first cards."""
    tree, bankers = played.tree, moves.shape[-1]
    every = made(moves, played.reach(moves, cards), slice(0, len(tree.state)))
    move, hand, banker, orders = (each[every.move != SPLIT] for each in every)
    stake = tree.fact(STAKED)[hand]
    chance = played.joint[played.chances.row[hand], banker] * orders[:, None]
    # A hand that draws is counted as bust, and each hand that it becomes is then taken off that count.
    standing = np.where(move == STICK, tree.fact(STANDING)[hand], BUST)
    standing = np.where(move == SURRENDER, np.where(stake > 1, RESCUED, SURRENDERED), standing)
    was_drawn = hand >= tree.layers[0].stop
    shape = ORIGINS, STAKES, STANDINGS, bankers
    places = np.ravel_multi_index(
        (tree.origin[hand], stake + tree.prices[move, hand], standing, banker), shape
    )
    drawn = np.ravel_multi_index((tree.origin[hand], stake, BUST, banker), shape)[was_drawn]
    ends = np.zeros((np.prod(shape), chance.shape[1]))
    for end, column in enumerate(chance.T):
        np.add.at(ends[:, end], places, column)
        np.subtract.at(ends[:, end], drawn, column[was_drawn])
    ends = ends.reshape(*shape, -1)
    for origin in np.flatnonzero(np.isin(np.arange(ORIGINS) // KINDS, played.chances.watched)):
        _share_out_busts(ends[origin])
    if played.rules.hand.bonuses:
        ends = np.einsum("oksbe,sbt->oktbe", ends, suits(played.rules), optimize=True)
    ends[ends < _NOISE] = 0
    return ends


def split_totals(played: Round, ends: Floats, results: Ints) -> Iterator[tuple[Ints, Floats]]:
    """The totals of rounds with a split and their chances, for each way that the banker ends."""
    by_value = ends.reshape(11, KINDS, STAKES * STANDINGS, *ends.shape[3:])
    value, banker = np.nonzero(by_value[1:].any(axis=(1, 2, 4)))
    if not len(value):
        return
    value += 1
    for end in np.flatnonzero(played.chances.pairs[value, :, banker].any(axis=(0, 1))):
        hands, amounts = by_value[value, :, :, banker, end].transpose(1, 2, 0), results[..., end].ravel()
        loses_once = played.pays_once and played.chances.standings[end] == PONTOON
        if loses_once:
            amounts = np.where(np.tile(played.owes, STAKES), 1, amounts * _MORE_THAN_THE_HANDS)
        unpaired, paired = gathered(amounts, hands[:PAIRING].sum(axis=0)), gathered(amounts, hands[PAIRING])
        ways = {ending: chance[value, banker, end] for ending, chance in played.split_endings.items()}
        totals, chances = of_a_split(unpaired, paired, ways)
        if loses_once:
            won, losing_hands = np.divmod(totals, _MORE_THAN_THE_HANDS)
            totals = won - played.rules.scale * (losing_hands > 0)
        yield totals, chances.sum(axis=1)


class _Account(NamedTuple):
    """The rounds that start with some of the first cards, each for a first stake of one unit."""

    by_hand: Floats  # [how often or profit, kind of round]
    by_outcome: Floats  # [how often or profit, line of the settlement]
    wagered: float
    rounds: Spread  # in `1 / scale`s


def _account(played: Round, moves: Moves, cards: Floats) -> _Account:
    rules, tree = played.rules, played.chances.tree
    ends, standings = ends_of(played, moves, cards), played.chances.standings
    stakes = np.arange(STAKES)[:, None, None]
    results = winnings(rules)[:, :, standings]
    whole, split = ends[0].sum(axis=2), ends[1:].sum(axis=(0, 3))
    splits = list(split_totals(played, ends, results))

    deals = tree.deals
    shown = played.dealt * played.chances.checked * (cards[deals.first] * (deals.origin == 0))[:, None]
    given_up = shown * chance_of(moves, SURRENDER, tree.roots)
    checked = np.zeros_like(whole)
    checked[1, :, -1] = np.bincount(
        tree.fact(STANDING)[tree.roots], (shown - given_up).sum(axis=1), STANDINGS
    )
    checked[1, SURRENDERED, -1] = given_up.sum()
    assert standings[-1] == PONTOON

    by_hand = np.zeros((2, WAS_CHECKED + 1))
    by_hand[:, :STANDINGS] = whole.sum(axis=(0, 2)), (whole * results).sum(axis=(0, 2))
    by_hand[:, WAS_SPLIT] = sum(chances.sum() for _, chances in splits), (split * results).sum()
    by_hand[:, WAS_CHECKED] = checked.sum(), (checked * results).sum()
    hands, lines = whole + split + checked, outcomes(rules)[:, standings].ravel()
    by_outcome = [
        np.bincount(lines, each.sum(axis=0).ravel(), len(rules.payouts()))
        for each in (hands, hands * results)
    ]
    if played.pays_once:  # each split hand has been charged for his pontoon, but only one pays
        given_back = sum(totals @ chances for totals, chances in splits) - by_hand[1, WAS_SPLIT]
        by_hand[1, WAS_SPLIT] += given_back
        by_outcome[1][line_paid_once(rules)] += given_back
    totals, chances = map(
        np.concatenate, zip((results.ravel(), (whole + checked).ravel()), *splits, strict=True)
    )
    return _Account(by_hand, np.array(by_outcome), (hands * stakes).sum(), Spread(totals, chances))


def _accounts(rules: TwentyOneRules, punter: Punter, banker: Banker) -> Iterator[tuple[int, _Account]]:
    for stake, cards in punter.staking.items():
        for chance, banking in banker.facing(stake):
            problem = Problem(rules, banking, punter.sight)
            moves = punter.moves(chances_of(problem).tree, stake)
            yield stake, _account(round_of(problem, moves), moves, chance * cards)


def insurance_worth(rules: TwentyOneRules) -> tuple[Floats, Floats]:
    """[first card, second card]: their chance beside the banker's ace, and what insuring a unit wins."""
    shoe, cards = shoe_of(rules), np.eye(11, 10, -1, dtype=np.int64)
    gone = (cards[:, None] + cards + cards[1]).reshape(-1, 10)
    ten = shoe.left(gone)[:, -1] / shoe.size(gone.sum(axis=1))
    often = (shoe.chance(gone) * (gone.sum(axis=1) == 3)).reshape(11, 11)
    return often, (1.5 * ten - 0.5).reshape(11, 11)


def _insurance_profit(rules: TwentyOneRules, insures: Ints) -> float:
    """What insuring these hands wins in a round, for a unit bet."""
    often, worth = insurance_worth(rules)
    return float((often * worth * insures).sum())


class Value(NamedTuple):
    """What a way to play makes in a round."""

    mean: float
    sd: float | None  # None if he insures, when only the averages are calculated
    figures: Mapping[str, float]
    breakdowns: Mapping[str, Sequence[tuple[float, float]]] = {}
    splits: float = 0.0  # the share of rounds that are split
    splits_are_watched: bool = False  # so that valuing their hands one by one is not exact


def value_of(rules: TwentyOneRules, punter: Punter, banker: Banker) -> Value:
    """The exact profit of one round, and the rest."""
    by_hand, by_outcome = np.zeros((2, WAS_CHECKED + 1)), np.zeros((2, len(rules.payouts())))
    first_stake = wagered = square = 0.0
    signs = np.zeros(3)
    for stake, account in _accounts(rules, punter, banker):
        unit = np.array([[1], [stake / rules.scale]])
        by_hand += account.by_hand * unit
        by_outcome += account.by_outcome * unit
        results, chances = account.rounds
        first_stake += stake * account.by_hand[0].sum()
        wagered += stake * account.wagered
        square += float(chances @ (results * stake / rules.scale) ** 2)
        signs += np.bincount(np.sign(results) + 1, chances, 3)
    mean = float(by_hand[1].sum())
    insures = False
    if punter.insures is not None and punter.insures.any():
        mean += _insurance_profit(rules, punter.insures) * first_stake
        insures = True
    figures = {"house_edge": float(-mean / first_stake), "edge_per_wager": float(-mean / wagered)}
    if insures:
        return Value(mean, None, figures)
    figures |= dict(zip(("loss", "push", "win"), signs.tolist(), strict=True))
    by_row = by_hand @ np.eye(len(hand_rows(rules)))[row_of_kind(rules)[: WAS_CHECKED + 1]]
    return Value(
        mean,
        sqrt(square - mean**2),
        figures,
        {} if rules.in_sittings else {"by_hand": breakdown_of(*by_row), "outcome": breakdown_of(*by_outcome)},
        splits=by_hand[0, WAS_SPLIT],
        splits_are_watched=any(each and each.watches_splits for each in banker.bankings),
    )


def best_value(rules: TwentyOneRules, banker: Banker) -> Value:
    """That of the best reply to a banker, with insurance wherever it pays."""
    punter = best_punter(rules, banker)
    if rules.insurance:
        _, worth = insurance_worth(rules)
        punter = replace(punter, insures=(worth > TIE).astype(np.int64))
    return value_of(rules, punter, banker)
