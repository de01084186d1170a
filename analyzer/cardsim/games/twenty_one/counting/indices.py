"""Index plays for a system at a table, by solving the shoe that is typical of each count.

That shoe's cards are out of balance in proportion to their tags.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.games.twenty_one.charts.chart import DOUBLED_HARD, KINDS, PAIR, Row
from cardsim.games.twenty_one.charts.play import table_of
from cardsim.games.twenty_one.counting.plays import IN_TURN, INSURE, PAIRS, IndexPlay, wanted_by
from cardsim.games.twenty_one.counting.well_known import MOST_PLAYS, SETS
from cardsim.games.twenty_one.round import counts as counted
from cardsim.games.twenty_one.round import graph
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import Problem, work_out
from cardsim.games.twenty_one.solver.charting import best_chart, most_cards_of
from cardsim.games.twenty_one.solver.hands import Shoe, Tree, counts_of, shoe_of
from cardsim.games.twenty_one.solver.play import best_values
from cardsim.games.twenty_one.stored import Arrays, stored
from cardsim.games.twenty_one.views import BUY, BUY_MAX, MOVES, SPLIT, SURRENDER, TWIST

COUNTS = np.arange(-counted.MOST, counted.MOST + 1)
_GRID = np.array(
    [-3, -1.5, -0.6, 0, 0.6, 1.5, 3, 4.5]
)  # the shoes solved, in standard deviations of the count
_FEW_PACKS = 2
_LEAST_WORTH = 2e-7  # a play that is kept earns this much a round, on a flat stake


class Found(NamedTuple):
    """An index play, with what it gains over the chart in a round that begins at each of `COUNTS`."""

    play: IndexPlay
    gains: Floats


class _Typical:
    """The shoes that are typical of each true count. Here that is unrounded, and with any drift taken off."""

    def __init__(self, rules: TwentyOneRules, counter: Floats) -> None:
        self._counter, whole = counter, np.array(shoe_of(rules).counts, np.float64)
        self.shares, self.pack = whole / whole.sum(), counter[counted.PACK]
        self.size = whole.sum()
        self.left = self.size - min(rules.cut, 0.75 * self.size) / 2  # halfway to the cut
        # A card that is drawn moves the count as one of those left, but the ranks that share a tag as one of
        # the whole shoe. With few packs that shows, so a shoe between the two is solved.
        self.solved_size = 2 / (1 / self.left + 1 / self.size) if rules.packs <= _FEW_PACKS else self.left
        self.tags = counter[:10] - self.shares @ counter[:10]
        self._spread = self.shares @ self.tags**2
        self.deviation = self.pack * np.sqrt(self._spread * (1 / self.left - 1 / self.size))

    def shoe(self, count: float, size: float) -> Floats:
        """How many cards there are of each value, out of so many."""
        return np.asarray(size * self.shares * (1 - count * self.tags / (self.pack * self._spread))).clip(0)

    def middles(self) -> Floats:
        """For each of `COUNTS` as the counter sees it, the true count in the middle of its range."""
        counter = self._counter
        if counter[counted.IS_TRUE]:
            return np.asarray(
                COUNTS + (0.5, 0.5 * np.sign(COUNTS), 0)[int(counter[counted.ROUNDING])], np.float64
            )
        drift = (
            counter[counted.START] + counter[counted.DRIFT] * (counter[counted.SIZE] - self.left) / self.pack
        )
        return np.asarray((COUNTS - drift) * self.pack / self.left)

    def averages(self) -> Floats:
        """Likewise, but a running count is weighed over all the depths at which it may come."""
        counter, left = self._counter, np.arange(2 * self.left - self.size, self.size)[:, None]
        if counter[counted.IS_TRUE]:
            return self.middles()
        excess = COUNTS - counter[counted.START] - counter[counted.DRIFT] * (self.size - left) / self.pack
        variance = self._spread * left * (self.size - left) / self.size
        often = np.exp(-0.5 * excess**2 / variance) / np.sqrt(variance)
        return np.asarray(np.average(excess * self.pack / left, axis=0, weights=often + 1e-300))

    def before(self, counts: Floats, tags: float, cards: float, size: float) -> Floats:
        """Some true counts at a decision, without the cards that are in view."""
        return np.asarray((counts * (size - cards) - self.pack * tags) / size)

    def frequencies(self) -> Floats:
        """Roughly how often each count comes: the normal curve of this depth, and a wider one for later."""
        curves = [np.exp(-0.5 * (self.middles() / (width * self.deviation)) ** 2) for width in (0.5, 1, 1.8)]
        return np.asarray(np.mean([each / each.sum() for each in curves], axis=0))


def _cells(rules: TwentyOneRules, tree: Tree, move: int) -> tuple[np.ndarray, np.ndarray]:
    """The hands that may make a move, and the place of each in a counter's table, as one number."""
    hands = np.flatnonzero(
        tree.legal[move] & (tree.fact(graph.MOVE) == graph.ASK) & ((tree.split == 0) | (move != SPLIT))
    )
    total, soft, cards, pair, stake = (
        tree.fact(each)[hands] for each in (graph.TOTAL, graph.SOFT, graph.CARDS, graph.PAIR, graph.STAKED)
    )
    as_pair, is_doubled = (pair > 0) & (move in (SPLIT, SURRENDER)), (stake > 1) & rules.IS_CASINO
    kind = np.where(as_pair, PAIRS, soft + np.where(is_doubled, KINDS.index(DOUBLED_HARD), 0))
    size = np.where(is_doubled, 0, cards.clip(max=most_cards_of(rules)) - 2)
    return hands, np.ravel_multi_index((kind, np.where(as_pair, pair, total), size), (len(KINDS), 22, 5))


def _solved(rules: TwentyOneRules, typical: _Typical) -> Arrays:
    """[shoe, move, place, banker]: what a move gains in a round over the best of those after it in turn.

    With it, the average tags and number of the cards that are in view by then.
    """
    chart_play = best_chart(Problem(rules))[1]
    gains = np.zeros((len(_GRID), MOVES, len(KINDS) * 110, chart_play.moves.shape[1]))
    weights, tags, cards = np.zeros((3, *gains.shape[1:]))
    for number, count in enumerate(_GRID * typical.deviation):
        shoe = Shoe(tuple(typical.shoe(count, typical.solved_size).tolist()), True)
        played, values = best_values(rules, work_out(rules, shoe))
        tree, reach = played.tree, played.reach(chart_play.moves, np.ones(11))
        worth = np.where(tree.legal[..., None], values.by_move, -np.inf)
        worth[SURRENDER, ~played.may_surrender] = -np.inf
        for turn, move in enumerate(IN_TURN[:-1]):
            hands, places = _cells(rules, tree, move)
            others = worth[list(IN_TURN[turn + 1 :])][:, hands].max(axis=0)
            # A hand counts only if the chart has not already made an earlier move with it.
            orders = reach[hands] * ~np.isin(chart_play.moves[hands], IN_TURN[:turn])
            orders = orders * np.isfinite(others) * np.isfinite(worth[move, hands])
            np.add.at(
                gains[number, move],
                places,
                orders * (values.by_move[move, hands] - np.nan_to_num(others, neginf=0)),
            )
            if count == 0:
                often, held = orders * played.chance[hands], counts_of(tree.bags[tree.handful[hands]])
                in_view = (held @ typical.tags)[:, None] + (typical.tags if rules.banker_shows else 0)
                for total, each in (
                    (weights, 1),
                    (tags, in_view),
                    (cards, held.sum(axis=1)[:, None] + rules.banker_shows),
                ):
                    np.add.at(total[move], places, often * each)
    weights = np.where(weights > 0, weights, np.inf)
    return {"gains": gains, "tags": tags / weights, "cards": cards / weights}


def _play(is_wanted: bool, gains: Floats, often: Floats) -> tuple[int, bool, Floats]:
    """The index and side that make the most of a move's gains by count, and what that adds to the
    chart's play.
    """
    above = np.r_[np.cumsum((gains * often)[::-1])[::-1], 0]
    is_below = (above[0] - above).max() > above.max() + 1e-18
    at = int(np.argmax(above[0] - above if is_below else above)) - counted.MOST
    return at, is_below, gains * (((at <= COUNTS) != is_below) * 1.0 - is_wanted)


def _of_hands(rules: TwentyOneRules, counter: Floats, typical: _Typical) -> Iterator[Found]:
    key = rules.for_one_round(), counter[:10].tolist(), typical.left
    solved = stored("indices", key, lambda: _solved(rules, typical))
    wanted = wanted_by(table_of(best_chart(Problem(rules))[0], rules))
    grid, middles, often = _GRID * typical.deviation, typical.middles(), typical.frequencies()
    by_shoe = solved["gains"]
    for move, place, banker in np.argwhere((by_shoe.max(axis=0) > 0) & (by_shoe.min(axis=0) < 0)).tolist():
        kind, number, size = map(int, np.unravel_index(place, (len(KINDS), 22, 5)))
        # The count at the decision takes in the cards in view, and the shoes were solved without them.
        tags, cards = solved["tags"][move, place, banker], solved["cards"][move, place, banker]
        before = typical.before(middles, tags, cards, typical.solved_size)
        gains = np.interp(before, grid, by_shoe[:, move, place, banker])
        card = banker + 1 if rules.banker_shows else 0
        at, is_below, added = _play(wanted[kind, number, size, card, move, 1] > 0, gains, often)
        if grid[0] < np.interp(at, COUNTS, before) < grid[-1] and not (
            move == BUY and wanted[kind, number, size, card, BUY_MAX, 1] > 0
        ):
            held = size + 2 if most_cards_of(rules) > 2 and KINDS[kind] != PAIR and kind < PAIRS else 0
            yield Found(IndexPlay(Row(KINDS[kind], number), held, card, move, at, is_below), added)


def _of_insurance(typical: _Typical) -> Iterator[Found]:
    """The dealer's ace is in the count, and is one card of the whole shoe that cannot be in the hole."""
    counts = typical.before(typical.averages(), typical.tags[0], 1, typical.size)
    ten = np.array([typical.shoe(count, typical.size)[9] for count in counts]) / (typical.size - 1)
    at, is_below, added = _play(False, typical.shares[0] * (1.5 * ten - 0.5), typical.frequencies())
    if abs(at) < counted.MOST:
        yield Found(IndexPlay(None, 0, 1, INSURE, at, is_below), added)


@lru_cache(maxsize=16)
def _every_play(rules: TwentyOneRules, numbers: tuple[float, ...]) -> list[Found]:
    counter = np.array(numbers)
    typical = _Typical(rules, counter)
    found = [*_of_hands(rules, counter, typical), *(_of_insurance(typical) if rules.insurance else ())]
    found = [each for each in found if each.play.move != TWIST]
    # A counter stakes more as the count rises, so the plays for high counts are worth more to him.
    stakes = (1 + 2 * typical.middles() / typical.deviation).clip(1, 6)
    return sorted(found, key=lambda each: -each.gains @ (typical.frequencies() * stakes))


def best_plays(rules: TwentyOneRules, counter: Floats, name: str = "best") -> list[Found]:
    """The index plays that earn the most, best first: all, the top few, or those of a well-known set."""
    if name in SETS and not rules.IS_CASINO:
        raise ForbiddenError(f"{name} is a set of blackjack's plays. For the best few here, use top-N.")
    top = int(name[4:]) if name.startswith("top-") else MOST_PLAYS
    if not 1 <= top <= MOST_PLAYS:
        raise CardsimError(f"The best {top} plays cannot be had: it takes a number from 1 to {MOST_PLAYS}.")
    if not rules.carries_cards_over:
        return []
    found, often = _every_play(rules, tuple(counter.tolist())), _Typical(rules, counter).frequencies()
    if name in SETS:
        return [each for each in found if (each.play.row, each.play.banker, each.play.move) in SETS[name]]
    return [each for each in found if each.gains @ often > _LEAST_WORTH][:top]
