"""What each move of one hand is worth, and what a strategy loses by its mistakes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import ASK, CARDS, MOVE, PAIR, PAIRED, SOFT, STAKED, STANDING, TOTAL
from cardsim.games.twenty_one.round.hands import pair_classes
from cardsim.games.twenty_one.round.settlement import surrenders_early, winnings
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import Banker, Problem, at_least_stake, chances_of
from cardsim.games.twenty_one.solver.charting import HandKind, most_cards_of, row_of
from cardsim.games.twenty_one.solver.exact import Value, ends_of, split_totals, value_of
from cardsim.games.twenty_one.solver.hands import DRAWS, Bools, Tree, grouped, shoe_of
from cardsim.games.twenty_one.solver.play import (
    TIE,
    Best,
    Play,
    Punter,
    Round,
    Values,
    best_of,
    chance_of,
    made,
    resplits,
    round_of,
)
from cardsim.games.twenty_one.solver.players import play_of, punter_of, with_coins_tossed
from cardsim.games.twenty_one.standings import BUST, TRICK, VALUES
from cardsim.games.twenty_one.views import BUY, SPLIT, STICK, SURRENDER, TWIST
from cardsim.model.estimate import Estimate
from cardsim.model.player import Player

# One hand

_SELDOM = 0.02  # a move that is made less often is left out of a mix


class History(NamedTuple):
    """One way in which the cards after the second may have come."""

    moves: tuple[int, ...]
    hands: tuple[int, ...]  # in the tree, from two cards to them all


class Outlook(NamedTuple):
    """To bust is one way to lose.

    For a split the first three are for all its hands together, and the others for each.
    """

    win: float
    push: float
    loss: float
    bust: float
    trick: float


class Way(NamedTuple):
    """What the moves are worth, if the cards came in one way."""

    history: History
    worth: dict[int, float]  # by legal move, in first stakes. The one to make is first
    mix: dict[int, float]  # by move: how often the equilibrium makes it, if that is being played


class HandValue(NamedTuple):
    """All that is known of a hand. What follows `ways` is for the first, which leaves most moves open."""

    ways: list[Way]
    outlooks: dict[int, Outlook]  # by move
    ended_as: int | None  # its standing, if it has no move left
    before_the_check: bool  # it may surrender early, so the banker's pontoons are still counted
    bankers_standings: Ints
    bankers_chances: Floats  # of each of those, in proportion, if the hand sticks


def first_card_worth(rules: TwentyOneRules, best: Best, card: int) -> float:
    """The profit on a unit that is staked on this card."""
    counts = shoe_of(rules).counts
    return float(best.first_cards[card]) * sum(counts) / counts[card - 1]


def histories_of(problem: Problem, ranks: Sequence[int]) -> list[History]:
    """Each way to come by these cards. If the hand would have ended sooner, they stop where it does."""
    tree = chances_of(problem).tree
    first, second, *drawn = (min(rank, 10) for rank in ranks)
    classes, deals = pair_classes(problem.rules.hand), tree.deals
    column = PAIRED if classes[ranks[0]] == classes[ranks[1]] != 0 else second
    (root,) = tree.roots[(deals.first == first) & (deals.second == column) & (deals.origin == 0)]
    histories = [History((), (int(root),))]
    for value in drawn:
        longer: dict[int, History] = {}
        for moves, hands in histories:
            for move in DRAWS:
                if hand := int(tree.children[move - TWIST, value - 1, hands[-1]]):
                    longer.setdefault(hand, History((*moves, move), (*hands, hand)))
        if not longer:
            break
        histories = list(longer.values())
    return histories


def _of_a_split(played: Round, moves: Ints, hand: int, banker: int) -> Outlook:
    ends = ends_of(played, moves, 1.0 * (np.arange(11) == played.tree.fact(PAIR)[hand]))
    ends[0], ends[:, :, :, np.arange(ends.shape[3]) != banker] = 0, 0
    totals = split_totals(played, ends, winnings(played.rules)[:, :, played.chances.standings])
    signs = np.sum([np.bincount(np.sign(results) + 1, chances, 3) for results, chances in totals], axis=0)
    loss, push, win = (signs / signs.sum()).tolist()
    return Outlook(win, push, loss, *(float(ends[:, :, each].sum() / ends.sum()) for each in (BUST, TRICK)))


def _outlook(played: Round, best: Ints, hand: int, banker: int, move: int) -> Outlook:
    """After a move, with the `best` moves from there on."""
    tree, moves, reach = played.tree, best.copy(), np.zeros(best.shape)
    moves[hand, banker], reach[hand, banker] = move, 1 / played.chance[hand, banker]
    if move == SPLIT:
        return _of_a_split(played, moves, hand, banker)
    last, hands, _, orders = made(moves, played.onward(reach, moves), slice(0, len(tree.state)))
    chances = played.joint[played.chances.row[hands], banker] * orders[:, None]
    won = played.won[tree.fact(STAKED)[hands], tree.fact(STANDING)[hands]]
    win, push = (float(chances[(last == STICK)[:, None] & each].sum()) for each in (won > 0, won == 0))
    bust = 1 - float(chances[(last == STICK) | (last == SURRENDER)].sum())
    trick = float(chances[(last == STICK) & (tree.fact(STANDING)[hands] == TRICK)].sum())
    return Outlook(win, push, max(1 - win - push, 0.0), bust if bust > 1e-12 else 0.0, trick)


def _share_played_out(played: Round, root: int, banker: int) -> float:
    """Of the rounds with these two cards, those in which the banker's check finds no pontoon."""
    checked = played.chances.checked[played.tree.roots == root, banker][0]
    return float(1 - checked / (checked + played.chance[root, banker]))


def value_hand(
    problem: Problem, histories: list[History], banker: int, equilibrium: Punter | None = None
) -> HandValue | None:
    """Each move's worth, with best play after it. None if the banker is sure to have shown a pontoon.

    Against the equilibrium banker, the punter's side of the `equilibrium` says when to mix, and to split.
    """
    best = best_of(problem).play.moves
    played = round_of(problem, best)
    tree, by_move = played.tree, played.values().by_move[:, :, banker]
    hands = histories[0].hands
    if played.chance[hands[-1], banker] <= 0:
        return None
    # A hand that may surrender before the banker's check is valued before it too.
    is_early = len(hands) == 1 and surrenders_early(problem.rules) and tree.fact(MOVE)[hands[0]] == ASK
    share = _share_played_out(played, hands[0], banker) if is_early else 1.0

    def way(history: History) -> Way:
        hand = history.hands[-1]
        chances = equilibrium.moves(tree, 1)[:, hand, 0].tolist() if equilibrium else []
        mix = {move: chance for move, chance in enumerate(chances) if chance >= _SELDOM}
        shuns_split = equilibrium is not None and SPLIT not in mix
        if_played_out = by_move[:, hand] / played.chance[hand, banker] - tree.fact(STAKED)[hand]
        profits = if_played_out * share + share - 1  # otherwise the first stake is lost
        legal = [
            move
            for move in np.flatnonzero(tree.legal[:, hand]).tolist()
            if move != SURRENDER or played.may_surrender[hand, banker]
        ]
        legal.sort(key=lambda move: (move == SPLIT and shuns_split, -profits[move]))
        return Way(history, {move: float(profits[move]) for move in legal}, mix)

    def openness(history: History) -> tuple[bool, bool, int]:
        hand = history.hands[-1]
        return not tree.legal[BUY, hand], not tree.legal[TWIST, hand], tree.fact(STAKED)[hand]

    ways = [way(history) for history in sorted(histories, key=openness)]
    hand, outlooks = ways[0].history.hands[-1], {}
    for move in sorted(ways[0].worth):
        win, push, _, bust, trick = (share * each for each in _outlook(played, best, hand, banker, move))
        outlooks[move] = Outlook(win, push, max(1 - win - push, 0), bust, trick)
    return HandValue(
        ways,
        outlooks,
        ended_as=None if tree.fact(MOVE)[hand] == ASK else int(tree.fact(STANDING)[hand]),
        before_the_check=share < 1,
        bankers_standings=played.chances.standings,
        bankers_chances=played.joint[played.chances.row[hand], banker],
    )


def habit(play: Play, ways: Sequence[Way], banker: int) -> tuple[tuple[int, ...], int] | None:
    """The moves by which a play comes by a hand's cards, and its next. None if it never holds them."""
    moves = play.moves[:, banker]
    for came_by, hands in (way.history for way in ways):
        if tuple(moves[list(hands[:-1])]) == came_by:
            return came_by, int(moves[hands[-1]])
    return None


# Mistakes
#
# A mistake costs what its move gives up if play is perfect from then on, times how often the strategy makes
# it. These costs add up to exactly the gap between the two values.

TABLES = 100  # that are drawn from a strategy that uses chance
_NOTHING = 1e-14


@dataclass(frozen=True)
class Held:
    """A hand, by its very cards."""

    bag: int
    is_bought: bool
    is_split: bool


@dataclass(frozen=True)
class Resplit:
    """A split hand that pairs. The choice is 1 to split it again, and 0 not to."""

    card: int


@dataclass(frozen=True)
class FirstCard:
    """The choice is the first stake."""

    card: int  # 0 if the stake comes before it


Situation = HandKind | Held | Resplit | FirstCard


class Mistake(NamedTuple):
    """A wrong choice in one situation. For a hand, the choice is a move."""

    situation: Situation
    played: int
    best: int
    often: float  # times a round
    cost: float  # units a round
    against: tuple[int, ...] = ()  # the banker's cards, if they show
    cost_se: float = 0.0  # above 0 only for a strategy that uses chance
    bags: tuple[int, ...] = ()  # if the move is right for others of its kind: these hands, costliest first


class _Wrong(NamedTuple):
    """The hands in which a play does not make the best move."""

    hand: Ints
    banker: Ints
    made: Ints
    best: Ints
    often: Floats
    cost: Floats
    is_exception: Bools  # the same move is right for other cards of this total


def _shown(rules: TwentyOneRules, bankers: Sequence[int]) -> tuple[int, ...]:
    """The banker's cards, from places on his axis."""
    return tuple(sorted({banker + 1 for banker in bankers})) if rules.banker_shows else ()


def _costliest_first(found: Iterable[Mistake]) -> list[Mistake]:
    return sorted((each for each in found if each.cost > _NOTHING), key=lambda each: -each.cost)


def _kinds(played: Round, hands: Ints, made: Ints, best: Ints) -> tuple[Ints, ...]:
    """Each hand's total, softness, cards and pair. A pair counts only where splitting is in question."""
    total, soft, cards, pair = (played.tree.fact(column)[hands] for column in (TOTAL, SOFT, CARDS, PAIR))
    is_as_pair = (made == SPLIT) | (best == SPLIT)
    return total, soft, cards.clip(max=most_cards_of(played.rules)), np.where(is_as_pair, pair, 0)


def _wrong(played: Round, values: Values, play: Play) -> _Wrong:
    moves = play.moves
    is_resplit = (moves == SPLIT) & (played.tree.split > 0)[:, None]
    often = played.reach(moves, np.ones(11)) * played.chance
    lost = values.returns - np.take_along_axis(values.by_move, moves[None], axis=0)[0]
    cost = played.reach(moves, play.stakes) * lost
    hand, banker = met = np.nonzero((often != 0) & ~is_resplit)
    made, best = moves[met], values.moves[met]
    is_wrong = np.abs(lost[met]) > TIE * np.abs(played.chance[met])
    _, cell = grouped(*_kinds(played, hand, made, best), made, banker)
    every = _Wrong(hand, banker, made, best, often[met], cost[met], np.isin(cell, cell[~is_wrong]))
    return _Wrong._make(column[is_wrong] for column in every)


def _costliest_bags(tree: Tree, hands: Ints, costs: Floats) -> tuple[int, ...]:
    bags, places = np.unique(tree.bags[tree.handful[hands]], return_inverse=True)
    return tuple(bags[np.argsort(-np.bincount(places, costs))].tolist())


def _wrong_moves(played: Round, values: Values, play: Play) -> Iterator[Mistake]:
    rules, tree, wrong = played.rules, played.tree, _wrong(played, values, play)
    is_doubled = (tree.fact(STAKED)[wrong.hand] > 1) & rules.IS_CASINO
    kinds = _kinds(played, wrong.hand, wrong.made, wrong.best)
    keys, groups = grouped(*kinds, wrong.made, wrong.best, is_doubled)
    for group, (total, soft, cards, pair, move, best, doubled) in enumerate(keys.T.tolist()):
        some = _Wrong._make(column[groups == group] for column in wrong)
        yield Mistake(
            HandKind(row_of(total, soft, pair), cards, bool(doubled)),
            move,
            best,
            float(some.often.sum()),
            float(some.cost.sum()),
            _shown(rules, some.banker.tolist()),
            bags=_costliest_bags(tree, some.hand, some.cost) if some.is_exception.any() else (),
        )


def _wrong_resplits(played: Round, values: Values, play: Play, best: Best) -> Iterator[Mistake]:
    """Splitting again too often, or too seldom. It is counted once for each first split."""
    tree = played.tree
    splitting = chance_of(play.moves, SPLIT, tree.roots)
    often = played.by_first_card(splitting * played.chance[tree.roots], split=False)
    cost = played.by_first_card(splitting, split=False) * (best.splits - values.splits) * play.stakes[:, None]
    right = resplits(tree, best.play.moves)
    for card, banker in np.argwhere((played.again != right) & (often > 0)).tolist():
        at = card, banker
        yield Mistake(
            Resplit(card),
            int(played.again[at]),
            int(right[at]),
            float(often[at]),
            float(cost[at]),
            _shown(played.rules, [banker]),
        )


def _wrong_stakes(rules: TwentyOneRules, play: Play, best: Best) -> Iterator[Mistake]:
    if rules.IS_CASINO:
        return  # a larger bet is no mistake
    counts = shoe_of(rules).counts
    for card in (0,) if rules.stake_first else VALUES:
        made, right = int(play.stakes[card]), int(best.play.stakes[card])
        often = counts[card - 1] / sum(counts) if card else 1.0
        worth = best.first_cards[card] if card else best.first_cards.sum()
        yield Mistake(FirstCard(card), made, right, often, float((right - made) * worth))


def mistakes(problem: Problem, play: Play) -> list[Mistake]:
    """Every mistake of a way to play, costliest first."""
    best, played = best_of(problem), round_of(problem, play.moves)
    values = played.values(best_splits=best.splits)
    return _costliest_first(
        [
            *_wrong_moves(played, values, play),
            *_wrong_resplits(played, values, play, best),
            *_wrong_stakes(problem.rules, play, best),
        ]
    )


def exceptions(problem: Problem, play: Play) -> list[Mistake]:
    """Where best play departs from a chart, by the very cards held, the most valuable first."""
    played = round_of(problem, play.moves)
    tree, wrong = played.tree, _wrong(played, played.values(best_splits=best_of(problem).splits), play)
    is_bought = tree.fact(STAKED)[wrong.hand] > 1
    keys, groups = grouped(tree.handful[wrong.hand], is_bought, wrong.banker, wrong.made, wrong.best)
    often, cost = np.bincount(groups, wrong.often), np.bincount(groups, wrong.cost)
    unsplit = np.bincount(groups, tree.split[wrong.hand] == 0)
    return _costliest_first(
        Mistake(
            Held(int(tree.bags[handful]), bool(bought), is_split=not unsplit[group]),
            move,
            best,
            float(often[group]),
            float(cost[group]),
            _shown(problem.rules, [banker]),
        )
        for group, (handful, bought, banker, move, best) in enumerate(keys.T.tolist())
    )


def value_and_mistakes(rules: TwentyOneRules, player: Player, banker: Banker) -> tuple[Value, list[Mistake]]:
    """A tabulated strategy's. No mistakes are listed against a banker who goes by the first stake."""
    problem = at_least_stake(rules, banker)
    play, punter = play_of(problem, player), punter_of(rules, player)
    if rules.IS_CASINO:  # it is judged on a bet of one unit, as best play is
        punter = replace(punter, staking={1: np.ones(11)})
        play = play and play._replace(stakes=np.ones(11, np.int64))
    return value_of(rules, punter, banker), mistakes(problem, play) if play and banker.levels is None else []


def sampled_mistakes(
    problem: Problem, player: Player, progress: Callable[[float], None]
) -> tuple[list[Mistake], Estimate]:
    """Those of a strategy that uses chance, over all the banker's cards together, and their whole cost."""
    samples: dict[tuple[Situation, int, int], Floats] = defaultdict(lambda: np.zeros((2, TABLES)))
    gaps = np.zeros(TABLES)
    for number in range(TABLES):
        play = play_of(problem, with_coins_tossed(player, number))
        assert play
        for each in mistakes(problem, play):
            samples[each.situation, each.played, each.best][:, number] += each.often, each.cost
            gaps[number] += each.cost
        progress((number + 1) / TABLES)
    found = [
        Mistake(*choice, float(often.mean()), float(cost.mean()), cost_se=Estimate.of_samples(cost).se)
        for choice, (often, cost) in samples.items()
    ]
    return sorted(found, key=lambda each: -each.cost), Estimate.of_samples(gaps)
