"""Play as a chart: one cell for all the hands that a person would not tell apart."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.charts import bank
from cardsim.games.twenty_one.charts.chart import (
    DOUBLED_HARD,
    DOUBLED_ROWS,
    DOUBLED_SOFT,
    HARD,
    HIDDEN,
    PAIR,
    ROWS,
    SOFT,
    Cell,
    Column,
    Move,
    Row,
    StrategyChart,
)
from cardsim.games.twenty_one.round import graph
from cardsim.games.twenty_one.round.signals import LAST, joined, last_twist, sight_of
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import Banker, Holdings, Problem, chances_of, holdings_of
from cardsim.games.twenty_one.solver.hands import Tree, card_chances, grouped, tree_of
from cardsim.games.twenty_one.solver.play import (
    TIE,
    Play,
    Punter,
    Round,
    best_of,
    best_punter,
    punter_by,
    reach_of,
    stakes_for,
)
from cardsim.games.twenty_one.solver.reply import BY_PAIR, pays_by, sticking
from cardsim.games.twenty_one.standings import PONTOON, TRICK, VALUES
from cardsim.games.twenty_one.views import BUY, BUY_MAX, MOVES, SPLIT, STICK, SURRENDER, TWIST

# The punter's best chart, whose cells are weighed by how often the chart itself meets each hand

# Plainest first, so that a cell names no move that it never makes.
_CELLS: tuple[Cell, ...] = (
    (Move.TWIST,),
    (Move.STICK,),
    *((buy, otherwise) for buy in (Move.BUY, Move.BUY_TWO) for otherwise in (Move.TWIST, Move.STICK)),
    (Move.SPLIT,),
    *((Move.SURRENDER, otherwise) for otherwise in (Move.TWIST, Move.STICK, Move.SPLIT)),
)
_WITHOUT_SURRENDER = [_CELLS.index(cell[1:] if cell[0] == Move.SURRENDER else cell) for cell in _CELLS]
_SURRENDERS = np.array([cell[0] == Move.SURRENDER for cell in _CELLS])
_MOST_PASSES = 8
_UNREACHED = 1e-6  # the weight of a hand that the chart never meets, which settles the cells it never uses


class _Groups(NamedTuple):
    """Hands that share a row and a number of cards, and have the same legal moves."""

    of_hand: Ints
    places: list[tuple[Row, int]]
    place: Ints  # by group; those of ended hands have none, and are at len(places)
    moves: Ints  # [cell, group]: what each of `_CELLS` makes them do

    def moves_by(self, cells: Ints) -> Ints:
        """[hand, banker]: the moves that a chart's cells make."""
        by_group = np.take_along_axis(self.moves.T, cells[self.place], axis=1)
        return by_group.take(self.of_hand, axis=0)


@dataclass(frozen=True)
class HandKind:
    """The hands that a person would not tell apart."""

    row: Row
    cards: int  # up to `most_cards_of` the rules
    is_doubled: bool = False


def row_of(total: int, soft: int, pair: int) -> Row:
    """A hand's row of a chart. `pair` is 0 unless it is played as one."""
    return Row(PAIR, pair) if pair else Row(SOFT if soft else HARD, total)


def most_cards_of(rules: TwentyOneRules) -> int:
    """The last number of cards that players tell apart under these rules. It stands for more too."""
    hand = rules.hand
    if hand.trick_cards or hand.bonuses:
        return min((hand.trick_cards or 7) - 1, 6)
    buys_later = (hand.buys > 0 and hand.buy_after_twist) or (hand.buys > 1 and hand.twist_after_buy)
    return 2 if rules.IS_CASINO or (rules.banker_shows and not buys_later) else 4


def _spot(rules: TwentyOneRules, facts: list[int], most_cards: int) -> tuple[Row, int] | None:
    """The row and the number of cards under which a chart has a state. None if the hand has ended."""
    if facts[graph.MOVE] != graph.ASK:
        return None
    total, soft = facts[graph.TOTAL], facts[graph.SOFT]
    if rules.IS_CASINO and facts[graph.STAKED] > 1:
        return Row(DOUBLED_SOFT if soft else DOUBLED_HARD, total), 2
    return row_of(total, soft, facts[graph.PAIR]), min(facts[graph.CARDS], most_cards)


def _groups(rules: TwentyOneRules, tree: Tree) -> _Groups:
    most_cards = most_cards_of(rules)
    states, first = np.unique(tree.state, return_index=True)
    spots = [_spot(rules, facts, most_cards) for facts in tree.states[states].tolist()]
    places = sorted({spot for spot in spots if spot})
    numbers = {spot: number for number, spot in enumerate(places)}
    legal = tree.legal[:, first]
    twist = np.where(legal[TWIST], TWIST, STICK)
    stick, top = np.where(legal[STICK], STICK, TWIST), np.where(legal[BUY_MAX], BUY_MAX, BUY)
    buys = [np.where(legal[BUY], buy, otherwise) for buy in (BUY, top) for otherwise in (twist, stick)]
    moves = np.array([twist, stick, *buys, np.where(legal[SPLIT], SPLIT, twist)])
    moves = np.vstack([moves, np.where(legal[SURRENDER], SURRENDER, moves[[0, 1, -1]])])
    place = np.array([numbers[spot] if spot else len(places) for spot in spots])
    return _Groups(np.searchsorted(states, tree.state), places, place, moves)


def _choose(groups: _Groups, by_move: Floats, weights: Floats, barred: int = -1) -> Ints:
    """[place, banker]: the cell that returns the most. No two cards surrender against a `barred` card."""
    count, bankers = groups.moves.shape[1], weights.shape[1]
    bins = (groups.of_hand[:, None] * bankers + np.arange(bankers)).ravel()
    totals = np.array(
        [np.bincount(bins, (each * weights).ravel()).reshape(count, bankers) for each in by_move]
    )
    scores = np.zeros((len(groups.places) + 1, len(_CELLS), bankers))
    np.add.at(scores, groups.place, totals[groups.moves.T, np.arange(count)[:, None]])
    # Where every hand of a row surrenders, the move to fall back on is still the best of the rest.
    scores += _UNREACHED * scores[:, _WITHOUT_SURRENDER]
    if barred > 0:
        undoubled = [place for place, (row, _) in enumerate(groups.places) if row not in DOUBLED_ROWS]
        scores[np.ix_(np.array(undoubled), _SURRENDERS, np.array([barred - 1]))] = (
            scores[undoubled, :, barred - 1].min(axis=1)[:, None, None] - 1e-9
        )
    nearly_best = scores.max(axis=1, keepdims=True) - TIE * np.abs(scores).max(axis=1, keepdims=True)
    cells: Ints = (scores >= nearly_best).argmax(axis=1)
    return cells


@lru_cache(maxsize=4)
def best_chart(problem: Problem) -> tuple[StrategyChart, Play]:
    """Start from best play, and mend each cell in turn until none changes."""
    rules = problem.rules
    best, chances = best_of(problem), chances_of(problem)
    tree, moves, stakes = chances.tree, best.play.moves, best.play.stakes
    groups = _groups(rules, tree)
    # A chart splits a pair whenever it may, or never: so only its first chance to do so is weighed.
    played = Round(tree, tree.can_resplit.repeat(moves.shape[1], axis=1), rules, chances)
    is_weighed = ~((tree.split > 0) & tree.legal[SPLIT])[:, None]
    tried: list[tuple[float, Ints, Play]] = []
    values = played.values()
    for _ in range(_MOST_PASSES):
        cells = _choose(
            groups,
            values.by_move,
            (played.reach(moves, stakes) + _UNREACHED) * is_weighed,
            rules.no_surrender_against,
        )
        if any(np.array_equal(cells, earlier) for _, earlier, _ in tried):
            break
        moves = groups.moves_by(cells)
        values = played.values(moves)
        first_cards = played.first_cards(values)
        stakes = stakes_for(rules, first_cards)
        tried.append((float(first_cards @ stakes), cells, Play(moves, stakes)))
    _, cells, play = max(reversed(tried), key=lambda each: each[0])
    return _as_chart(rules, groups.places, cells, play.stakes), play


def _usual_cell(row: Row) -> Cell:
    if row.kind == PAIR:
        return ()  # it is played by its total
    return (Move.STICK,) if row.number > 17 else (Move.TWIST,)


def _as_chart(
    rules: TwentyOneRules, places: list[tuple[Row, int]], chosen: Ints, stakes: Ints
) -> StrategyChart:
    most_cards, bankers = most_cards_of(rules), VALUES if rules.banker_shows else (HIDDEN,)
    cells = {
        (row, Column(cards, banker)): _CELLS[cell]
        for (row, cards), by_banker in zip(places, chosen.tolist(), strict=False)
        for banker, cell in zip(bankers, by_banker, strict=True)
    }
    for (row, column), cell in cells.items():
        if row in DOUBLED_ROWS:  # such a hand cannot hit
            cells[row, column] = tuple(
                dict.fromkeys(Move.STICK if move == Move.TWIST else move for move in cell)
            )
    # Only a pair makes these totals, and one pack may be too few to leave it unsplit in any other way.
    for card, total in (1, Row(SOFT, 12)), (2, Row(HARD, 4)):
        for column in (Column(2, banker) for banker in bankers):
            if Move.SPLIT not in cells.get((Row(PAIR, card), column), (Move.SPLIT,)):
                cells[total, column] = cells[Row(PAIR, card), column]
    # Other rules may reach hands that these do not, such as a soft 21 that is no pontoon.
    has_pairs = any(row.kind == PAIR for row, _ in places)
    for row, cards, banker in product(ROWS, range(2, most_cards + 1), bankers):
        if row.can_have(cards) and (has_pairs or row.kind != PAIR):
            cells.setdefault((row, Column(cards, banker)), _usual_cell(row))
    by_card = (
        {card: int(stakes[card]) for card in VALUES} if rules.max_stake > 1 and not rules.IS_CASINO else {}
    )
    return StrategyChart(cells, most_cards, rules.banker_shows, by_card)


# The chart that is nearest to a play that uses chance

_STRAY = 1e-3  # the weight of the best reply's move, which settles the hands that are hardly ever reached


class Mix(NamedTuple):
    """How one kind of hand is played."""

    kind: HandKind
    can_buy: bool
    often: Floats  # by move: the times a round that it is made


class NearestChart(NamedTuple):
    """A chart, one who keeps to it, and the play that it stands for."""

    chart: StrategyChart
    punter: Punter
    mixes: list[Mix]


def _mixes(rules: TwentyOneRules, tree: Tree, made: Floats) -> list[Mix]:
    """`made[move, hand]` is how often."""
    keys, groups = grouped(
        tree.fact(graph.SOFT),
        tree.fact(graph.TOTAL).clip(max=21),
        tree.fact(graph.CARDS).clip(max=most_cards_of(rules)),
        tree.fact(graph.MAX_PRICE) > 0,
    )
    has_choice = tree.fact(graph.MOVE) == graph.ASK
    by_group = np.array([np.bincount(groups, each * has_choice) for each in made]).T
    return [
        Mix(HandKind(row_of(total, soft, pair=0), cards), bool(can_buy), often)
        for (soft, total, cards, can_buy), often in zip(keys.T.tolist(), by_group, strict=True)
    ]


def nearest_chart(rules: TwentyOneRules, punter: Punter, banker: Banker) -> NearestChart:
    """The chart that most often agrees with a punter who mixes his moves against this banker."""
    sight = joined(punter.sight, BY_PAIR)
    tree = tree_of(rules, sight)
    chance = card_chances(rules, tree)[:, None]
    made = np.zeros((MOVES, *chance.shape))
    for stake, cards in punter.staking.items():
        mix = punter.moves(tree, stake)
        made += reach_of(tree, mix, cards) * chance * mix
    stakes = np.array(list(punter.staking))[np.argmax(list(punter.staking.values()), axis=0)]
    best = np.eye(MOVES)[best_punter(rules, banker).moves(tree, 1).astype(np.int64)].transpose(2, 0, 1)
    groups = _groups(rules, tree)
    cells = _choose(groups, made + _STRAY * chance * best, np.ones_like(chance))
    return NearestChart(
        _as_chart(rules, groups.places, cells, stakes),
        punter_by(Problem(rules, None, sight), Play(groups.moves_by(cells), stakes)),
        _mixes(rules, tree, made[..., 0]),
    )


# The banker's chart that does best against a punter

_TOTALS = np.arange(12, bank.NEVER + 1)
_BANKERS_PASSES = 3


def _best_row(holdings: Holdings, pays: Floats, needed: Ints) -> Ints:
    """Mend each cell in turn. One changes only if that gains something."""
    facts = holdings.facts[holdings.choices]
    columns = bank.column_of(facts[:, graph.SOFT], facts[:, graph.CARDS])
    for column in [*reversed(range(len(needed)))] * _BANKERS_PASSES:
        tried = np.tile(needed, (len(_TOTALS), 1))
        tried[:, column] = _TOTALS
        chosen = (facts[:, graph.TOTAL] < tried[:, columns])[:, None].repeat(holdings.columns, axis=1)
        paid = (holdings.stops(holdings.twists(chosen)) * pays).sum(axis=(1, 2))
        if paid.min() < paid[needed[column] - _TOTALS[0]] - 1e-9 * np.abs(paid).max():
            needed = tried[paid.argmin()]
    return needed


def best_bank_chart(rules: TwentyOneRules, punter: Punter) -> tuple[Ints, list[int]]:
    """[situation, column]: the total that he needs; and the situations that this punter gives rise to."""
    tree, holdings = tree_of(rules, joined(punter.sight, sight_of(lambda draws: LAST))), holdings_of(rules)
    twisted = last_twist(tree.signal)
    situation = np.where((twisted == 0) & (tree.draws > 0), bank.BOUGHT, twisted)
    situation = np.where(
        tree.split > 0, bank.SEVERAL, np.where(tree.fact(graph.STANDING) == TRICK, bank.TRICK, situation)
    )
    pays = np.zeros((len(bank.SITUATIONS), holdings.columns, len(holdings.facts)))
    for stake in punter.staking:
        stuck = sticking(punter, tree, stake)
        hands = np.flatnonzero(stuck.orders.any(axis=0) & (tree.fact(graph.STANDING) != PONTOON))
        met, paid = pays_by(rules, stuck, hands, situation[hands])
        pays[met] += stake * paid
    needed = np.full((len(pays), len(bank.COLUMNS)), rules.banker_sticks)
    needed[bank.TRICK] = bank.NEVER
    chart = np.array([_best_row(holdings, paid, row) for paid, row in zip(pays, needed, strict=True)])
    return chart, np.flatnonzero(pays.any(axis=(1, 2))).tolist()
