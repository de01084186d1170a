"""What a strategy loses against best play, shared out among its mistakes.

A mistake costs what its move gives up if play is perfect from then on, times how often the strategy makes it.
These costs add up to exactly the gap between the two values.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.charts.chart import CARDS, HARD, PAIR, SOFT, Row, card_label
from cardsim.games.twenty_one.round import graph
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.best import Best, best_of, round_of
from cardsim.games.twenty_one.solver.chances import Problem
from cardsim.games.twenty_one.solver.charting import most_cards_of
from cardsim.games.twenty_one.solver.flow import resplits
from cardsim.games.twenty_one.solver.pack import shoe_of
from cardsim.games.twenty_one.solver.tree import Bools, Tree
from cardsim.games.twenty_one.solver.walk import TIE, Play, Round, Values
from cardsim.games.twenty_one.solver.wording import cards_name, move_name
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.views import MOVES, SPLIT

_NOTHING = 1e-14
_MOST_NAMED = 3  # sets of cards, for one mistake


class Mistake(NamedTuple):
    """A wrong move in one kind of hand."""

    hand: str
    against: str  # the banker's cards, if they show
    played: str
    best: str
    often: float  # times a round
    cost: float  # units a round
    cost_se: float = 0.0  # above 0 only for a strategy that uses chance
    cards: str = ""  # where the move is wrong for only some hands of that total: the costliest of them


def _against(rules: TwentyOneRules, bankers: Iterable[int]) -> str:
    """Such as '2–6, A', from places on the banker's axis."""
    order = sorted(CARDS.index(banker + 1) for banker in set(bankers))
    runs = (
        [CARDS[place] for _, place in run] for _, run in groupby(enumerate(order), lambda at: at[1] - at[0])
    )
    spans = ("–".join(map(card_label, dict.fromkeys((run[0], run[-1])))) for run in runs)
    return ", ".join(spans) if rules.banker_shows else ""


def hand_name(total: int, soft: int, cards: int, pair: int, most_cards: int, has_more: bool) -> str:
    if pair:
        return Row(PAIR, pair).label
    count = f", {cards}{'+' * (has_more and cards == most_cards)} cards" if most_cards > 2 else ""
    return Row(SOFT if soft else HARD, total).label + count


class _Wrong(NamedTuple):
    """The hands in which a play does not make the best move."""

    hand: Ints
    banker: Ints
    made: Ints
    best: Ints
    often: Floats
    cost: Floats
    is_exception: Bools  # the same move is right for other cards of this total


def _wrong(played: Round, values: Values, play: Play) -> _Wrong:
    tree, moves = played.tree, play.moves
    is_resplit = (moves == SPLIT) & (tree.split > 0)[:, None]
    reach, staked = played.reach(moves, np.ones(11)), played.reach(moves, play.stakes)
    lost = values.returns - np.take_along_axis(values.by_move, moves[None], axis=0)[0]
    is_wrong = np.abs(lost) > TIE * np.abs(played.chance)
    hand, banker = met = np.nonzero(reach * played.chance * ~is_resplit)
    total, soft, cards, pair = (
        tree.fact(each)[hand] for each in (graph.TOTAL, graph.SOFT, graph.CARDS, graph.PAIR)
    )
    is_split = (moves[met] == SPLIT) | (values.moves[met] == SPLIT)
    facts = total, soft, cards.clip(max=most_cards_of(played.rules)), pair * is_split, moves[met], banker
    cell = np.ravel_multi_index(facts, (22, 2, 22, 11, MOVES, 10))
    wrong = is_wrong[met]
    figures = (
        hand,
        banker,
        moves[met],
        values.moves[met],
        (reach * played.chance)[met],
        (staked * lost)[met],
        np.isin(cell, cell[~wrong]),
    )
    return _Wrong._make(each[wrong] for each in figures)


def _costliest_cards(tree: Tree, hands: Ints, costs: Floats) -> str:
    bags, places = np.unique(tree.bags[tree.handful[hands]], return_inverse=True)
    named = [cards_name(int(bag)) for bag in bags[np.argsort(-np.bincount(places, costs))[:_MOST_NAMED]]]
    return " or ".join(named) + f" and {len(bags) - _MOST_NAMED} more" * (len(bags) > _MOST_NAMED)


def _wrong_moves(played: Round, values: Values, play: Play) -> Iterator[Mistake]:
    rules, tree, most_cards = played.rules, played.tree, most_cards_of(played.rules)
    hand, banker, made, best, often, cost, is_exception = _wrong(played, values, play)
    total, soft, cards, pair = (
        tree.fact(each)[hand] for each in (graph.TOTAL, graph.SOFT, graph.CARDS, graph.PAIR)
    )
    is_doubled = (tree.fact(graph.STAKED)[hand] > 1) & rules.IS_CASINO
    facts = (
        total,
        soft,
        np.minimum(cards, most_cards),
        pair * ((made == SPLIT) | (best == SPLIT)),
        made,
        best,
        is_doubled,
    )
    shape = 22, 2, most_cards + 1, 11, MOVES, MOVES, 2
    keys, groups = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    for group, key in enumerate(np.transpose(np.unravel_index(keys, shape)).tolist()):
        name = hand_name(key[0], key[1], key[2], key[3], most_cards, most_cards + 1 != rules.hand.trick_cards)
        some = groups == group
        named = _costliest_cards(tree, hand[some], cost[some]) if is_exception[some].any() else ""
        moves, figures = (
            (move_name(key[4]), move_name(key[5])),
            (float(often[some].sum()), float(cost[some].sum())),
        )
        yield Mistake(
            name + ", doubled" * key[6], _against(rules, banker[some].tolist()), *moves, *figures, cards=named
        )


def exceptions(problem: Problem, play: Play) -> list[Mistake]:
    """Where best play departs from a chart, by the very cards held, the most valuable first."""
    best, played = best_of(problem), round_of(problem, play.moves)
    tree, wrong = played.tree, _wrong(played, played.values(best_splits=best.splits), play)
    is_bought = tree.fact(graph.STAKED)[wrong.hand] > 1
    facts = np.stack([tree.handful[wrong.hand], is_bought, wrong.banker, wrong.made, wrong.best])
    keys, groups = np.unique(facts, axis=1, return_inverse=True)
    figures = zip(
        *(np.bincount(groups.ravel(), each).tolist() for each in (wrong.often, wrong.cost)), strict=True
    )
    is_unsplit = np.bincount(groups.ravel(), tree.split[wrong.hand] == 0) > 0
    found = []
    for (handful, bought, banker, made, right), (often, cost), unsplit in zip(
        keys.T.tolist(), figures, is_unsplit.tolist(), strict=True
    ):
        name = (
            cards_name(int(tree.bags[handful])) + " after a buy" * bought + " after a split" * (not unsplit)
        )
        found.append(
            Mistake(name, _against(problem.rules, [banker]), move_name(made), move_name(right), often, cost)
        )
    return sorted((each for each in found if each.cost > _NOTHING), key=lambda each: -each.cost)


def _wrong_resplits(played: Round, values: Values, play: Play, best: Best) -> Iterator[Mistake]:
    """Splitting again too often, or too seldom. It is counted once for each first split."""
    tree = played.chances.tree
    splitting = 1.0 * (play.moves[tree.roots] == SPLIT)
    often = played.by_first_card(splitting * played.chance[tree.roots], split=False)
    cost = played.by_first_card(splitting, split=False) * (best.splits - values.splits) * play.stakes[:, None]
    habits = "split once", "split again"
    for value, place in np.argwhere((played.again != resplits(tree, best.play.moves)) & (often > 0)):
        made, right = habits[::-1] if played.again[value, place] else habits
        figures = float(often[value, place]), float(cost[value, place])
        yield Mistake(Row(PAIR, value).label, _against(played.rules, [place]), made, right, *figures)


def _wrong_stakes(rules: TwentyOneRules, play: Play, best: Best) -> Iterator[Mistake]:
    counts = shoe_of(rules).counts
    if rules.IS_CASINO:
        return  # a larger bet is no mistake
    if rules.stake_first:
        made, right = play.stakes[0], best.play.stakes[0]
        cost = float((right - made) * best.first_cards.sum())
        yield Mistake("before the deal", "", f"stake {made}", f"stake {right}", 1.0, cost)
        return
    for card in VALUES:
        made, right = play.stakes[card], best.play.stakes[card]
        figures = counts[card - 1] / sum(counts), float((right - made) * best.first_cards[card])
        yield Mistake(f"first card {card_label(card)}", "", f"stake {made}", f"stake {right}", *figures)


def mistakes(problem: Problem, play: Play) -> list[Mistake]:
    """Every mistake of a way to play, costliest first."""
    best, played = best_of(problem), round_of(problem, play.moves)
    values = played.values(best_splits=best.splits)
    found = (
        *_wrong_moves(played, values, play),
        *_wrong_resplits(played, values, play, best),
        *_wrong_stakes(problem.rules, play, best),
    )
    return sorted((each for each in found if each.cost > _NOTHING), key=lambda each: -each.cost)
