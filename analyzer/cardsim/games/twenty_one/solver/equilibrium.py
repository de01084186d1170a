"""The equilibrium between one punter and the banker, and the proof of how near it is.

A split round is too large to solve whole, so each side prepares for the worse case. The banker's side is
solved as if he could go only by the pair, and the punter's as if the banker could play each hand apart.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.errors import notes
from cardsim.games.twenty_one.round.graph import ASK, MOVE, PAIR, STAKED
from cardsim.games.twenty_one.round.signals import Sight, joined
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import Banker, banking_of, fixed_twists, holdings_of
from cardsim.games.twenty_one.solver.exact import best_value, value_of
from cardsim.games.twenty_one.solver.hands import DRAWS, Bools, Tree, counterparts, grow, tree_of
from cardsim.games.twenty_one.solver.play import Flow, Punter, solved_punter
from cardsim.games.twenty_one.solver.reply import (
    BY_PAIR,
    SHALLOW,
    Payoffs,
    Reply,
    bankers_values,
    best_reply,
    best_twists,
    owed_by_signal,
    sticking,
    watchful_sight,
)
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.stored import Arrays, stored
from cardsim.games.twenty_one.views import MOVES, SPLIT, STICK, TWIST

Progress = Callable[[float], None]


# One part of the game, by regret matching: unsplit hands, or those split from one value
#
# Each side in turn moves its chances toward what would have done better, and the average of its play
# converges. This is predictive CFR+ (Farina, Kroer and Sandholm, 2021).

_CHECKED_EVERY = 25  # turns
_NEVER = -1e9  # the worth of a move that is not allowed
_RARE = 1e-7  # a chance below this is what is left of the first turns, and is dropped


class Learner:
    """One side's chances for many choices at once. The first axis is the move."""

    def __init__(self, legal: Bools) -> None:
        self._legal, self._even = legal, legal / legal.sum(axis=0)
        self._regrets, self._played = np.zeros((2, *legal.shape))
        self.chances = self._even

    def _shares(self, weights: Floats, otherwise: Floats) -> Floats:
        total = weights.sum(axis=0)
        shares: Floats = np.divide(weights, total, out=otherwise.copy(), where=total > 0)
        return shares

    def learn(self, worth: Floats) -> None:
        """Take in what each move would have been worth, and expect the same again."""
        regret = (worth - (self.chances * worth).sum(axis=0)) * self._legal
        self._regrets = np.maximum(self._regrets + regret, 0)
        self.chances = self._shares(np.maximum(self._regrets + regret, 0), self._even)

    def count(self, reach: Floats) -> None:
        """Add the present chances to the average, where each choice arises this often."""
        self._played += reach * self.chances

    def average(self) -> Floats:
        """The chances that converge."""
        shares = self._shares(self._played, self.chances)
        return self._shares(shares * (shares > _RARE), self._even)


class Settled(NamedTuple):
    """Both sides' play. A level is the lowest first stake, or the highest."""

    staking: Floats  # [level, first card]
    moves: Floats  # [move, level, choice]
    twists: Floats  # [level, signal, handful]
    low: float  # what the punter is sure of, in this part of the game
    high: float  # what the banker holds him to


class Duel:
    """One part of the game. `split_worth[value]` is the profit of splitting a pair, times its chance."""

    def __init__(self, rules: TwentyOneRules, sight: Sight, split: int, stakes: Sequence[int] = (1,)) -> None:
        self.tree = tree = grow(rules, sight, split)
        self._holdings, self._stakes = holdings_of(rules), np.array(stakes, np.float64)[:, None]
        self._sticks = np.flatnonzero(tree.legal[STICK])[1:]
        self.signals, groups = np.unique(tree.signal[self._sticks], return_inverse=True)
        # A pair that is worth splitting is split again whenever it may be.
        hands, self.choices = np.arange(1, len(tree.state)), np.flatnonzero(tree.fact(MOVE) == ASK)
        every_group = np.zeros(len(hands), np.int64)
        every_group[self._sticks - 1] = groups
        self._payoffs = Payoffs(rules, tree, hands, every_group, tree.can_resplit[:, 0])
        self._chance = np.r_[0, self._payoffs.chance]
        self._checked = np.r_[0, self._payoffs.checked]
        self._staked = tree.fact(STAKED) * self._chance
        firsts = tree.deals.first == np.arange(11)[:, None]
        self._dealt = firsts * Flow(tree, tree.can_resplit).dealt[:, 0]  # [first card, deal]
        self._twins = np.searchsorted(self.choices, tree.likeliest_twin[self.choices])
        self._layers = [
            slice(*np.searchsorted(self.choices, (each.start, each.stop))) for each in tree.layers
        ]
        self._draws = [[self._drawing(layer, move) for move in DRAWS] for layer in self._layers]
        self.forbid_splits()

    def forbid_splits(self) -> None:
        """Allow no pair to be split, until it is given a `split_worth`."""
        self.split_worth = np.full(11, _NEVER)

    def _drawing(self, layer: slice, move: int) -> tuple[int, Ints, Ints, Floats]:
        """A move, the choices of a layer that allow it, what they lead to, and what it costs them."""
        places = layer.start + np.flatnonzero(self.tree.legal[move, self.choices[layer]])
        hands = self.choices[places]
        cost = self.tree.prices[move, hands] * self._chance[hands]
        return move, places, self.tree.children[move - TWIST][:, hands].astype(np.intp), cost

    def _legal(self) -> Bools:
        legal: Bools = self.tree.legal[:, self.choices]
        legal[SPLIT] &= self.split_worth[self.tree.fact(PAIR)[self.choices]] > _NEVER
        return legal

    def punters_values(self, twists: Floats, moves: Floats | None) -> tuple[Floats, Floats]:
        """What each move returns, and [level, first card]: the profit by these moves, or else at best."""
        stops = self._holdings.stops(twists[..., None, :])[..., 0, :]
        returns = np.pad(self._payoffs.to_punter(stops), ((0, 0), (1, 0))) + self._staked
        worth, legal = np.zeros((MOVES, len(twists), len(self.choices))), self._legal()[:, None]
        worth[STICK] = returns[:, self.choices]
        worth[SPLIT] = legal[SPLIT] * (self.split_worth[self.tree.fact(PAIR)] + self._chance)[self.choices]
        for layer, draws in zip(reversed(self._layers), reversed(self._draws), strict=True):
            for move, places, children, cost in draws:
                worth[move][:, places] = returns.take(children, axis=1).sum(axis=1) - cost
            if moves is None:
                allowed = np.where(legal[..., layer], worth[..., layer], _NEVER)
                returns[:, self.choices[layer]] = allowed.max(axis=0)
            else:
                returns[:, self.choices[layer]] = (moves[..., layer] * worth[..., layer]).sum(axis=0)
        profit = (returns - self._chance + self._checked)[:, self.tree.roots] @ self._dealt.T
        return worth, self._stakes * profit

    def _reach(self, staking: Floats, moves: Floats) -> Floats:
        """[level, hand]: the orders of cards that lead there."""
        reach = np.zeros((len(staking), len(self._chance)))
        for level, cards in enumerate(staking):
            reach[level] = np.bincount(self.tree.roots, cards @ self._dealt, reach.shape[1])
            for draws in self._draws:
                for move, places, children, _ in draws:
                    orders = reach[level, self.choices[places]] * moves[move, level, places]
                    np.add.at(reach[level], children.ravel(), np.tile(orders, 10))
        return reach

    def _pays(self, reach: Floats, moves: Floats) -> Floats:
        stuck = reach.copy()
        stuck[:, self.choices] *= moves[STICK]
        return self._payoffs.to_banker(stuck[:, 1:])

    def _settled(self, staker: Learner, punter: Learner, banker: Learner) -> Settled:
        staking, moves = staker.average(), punter.average()[..., self._twins]
        twists = self._holdings.twists(banker.average()[TWIST])
        best, _ = best_twists(self._holdings, self._pays(self._reach(staking, moves), moves))
        low = (staking * self.punters_values(best, moves)[1]).sum()
        return Settled(staking, moves, twists, low, self.punters_values(twists, None)[1].max(axis=0).sum())

    def settle(self, gap: float, turns: int, progress: Progress) -> Settled:
        """Play until the two sides' guarantees are within `gap`, or for so many turns."""
        holdings, levels = self._holdings, len(self._stakes)
        staker = Learner(np.ones((levels, 11), bool))
        punter = Learner(self._legal()[:, None].repeat(levels, axis=1))
        banker = Learner(np.ones((2, levels, len(self.signals), len(holdings.choices)), bool))
        twists = holdings.twists(banker.chances[TWIST])
        for turn in range(1, turns + 1):
            worth, first_cards = self.punters_values(twists, punter.chances[..., self._twins])
            punter.learn(worth)
            staker.learn(first_cards)
            moves = punter.chances[..., self._twins]
            reach = self._reach(staker.chances, moves)
            pays = self._pays(reach, moves)
            twisting, _ = bankers_values(holdings, pays, twists)
            banker.learn(-np.stack([pays[..., holdings.choices], twisting[..., holdings.choices]]))
            twists = holdings.twists(banker.chances[TWIST])
            weight = float(turn**2)
            staker.count(np.array(weight))
            punter.count(weight * reach[:, self.choices])
            banker.count(weight * holdings.orders(twists[..., None, :])[..., 0, holdings.choices])
            if turn % _CHECKED_EVERY == 0:
                progress(turn / turns)
                if (found := self._settled(staker, punter, banker)).high - found.low < gap:
                    break
        return self._settled(staker, punter, banker)


# The parts together

_GAP = 4e-6  # between the two sides' guarantees, at which to stop
_GAP_WITH_SPLITS = 4e-5  # the splits' own bounds are wider than this anyway
_SPLIT_TURNS = 50
_WORK = 8e7  # the banker's choices that are weighed in all, which keeps the largest games within a minute
_MOST_TURNS = 1000
_LARGEST = 200_000  # choices of the banker's; beyond this he remembers less
_TEMPTING = 0.01  # a pair that is split more often is solved again, against a banker who sees each hand
_KEPT = 8  # equilibria in memory
_solved: dict[TwentyOneRules, "Equilibrium"] = {}
_solving = Lock()  # threads that want the same one must not each solve it


class Equilibrium(NamedTuple):
    """Both sides, and what each is sure of: the game is worth between `low` and `high` to the punter."""

    punter: Punter
    reply: Reply
    low: float
    high: float

    @property
    def exploitability(self) -> float:
        """What a best reply gains against the other side, on average over the two."""
        return (self.high - self.low) / 2


def _stakes(rules: TwentyOneRules) -> list[int]:
    """The stakes worth making. One in between is no better, if the banker tosses how to meet it."""
    return [rules.min_stake] if rules.stake_first else sorted({rules.min_stake, rules.max_stake})


def _size(rules: TwentyOneRules, signals: int) -> int:
    """How many choices the banker has."""
    return len(_stakes(rules)) * signals * len(holdings_of(rules).choices)


@cache
def _depth(rules: TwentyOneRules) -> int:
    """How many draws the banker remembers in order. Where hands are long he has too many choices for two."""
    signals = np.unique(grow(rules, watchful_sight(rules, SHALLOW), 0).signal)
    return SHALLOW if _size(rules, len(signals)) <= _LARGEST else 1


def _sight(rules: TwentyOneRules, splits: tuple[int, ...]) -> Sight:
    return watchful_sight(rules, _depth(rules), (0, *splits))


def _split_duels(
    rules: TwentyOneRules, sight: Sight, values: list[int]
) -> Iterator[tuple[int, Duel, Settled]]:
    for value in values:
        duel = Duel(rules, sight, value)
        yield value, duel, duel.settle(_GAP, _SPLIT_TURNS, lambda share: None)


def _laid(tree: Tree, parts: list[tuple[Duel, Settled]], levels: int) -> Floats:
    """[level, move, hand, 1]: the punter's moves in several parts of the game, on one whole tree."""
    moves = np.zeros((levels, MOVES, len(tree.state), 1))
    moves[:, STICK] = 1
    for duel, settled in parts:
        own = np.zeros((MOVES, settled.moves.shape[1], len(duel.tree.state)))
        own[STICK], own[..., duel.choices] = 1, settled.moves
        same = counterparts(tree, duel.tree)
        moves[:, :, same > 0, 0] = own[..., same[same > 0]].swapaxes(0, 1)
    again = np.flatnonzero((tree.split > 0) & (tree.fact(PAIR) > 0) & tree.can_resplit[tree.split, 0])
    moves[:, :, again] = np.eye(MOVES)[SPLIT][:, None, None]
    return moves


def _solve(rules: TwentyOneRules, progress: Progress) -> dict[str, Any]:
    main = Duel(rules, _sight(rules, ()), 0, _stakes(rules))
    pairs = main.tree.fact(PAIR)[main.choices]
    values = [value for value in VALUES if value in pairs]
    runs = 2 if values else 1  # with splits, each side is solved apart
    size = runs * _size(rules, len(main.signals))
    settle = partial(
        main.settle,
        (_GAP_WITH_SPLITS if values else _GAP) * rules.max_stake,
        min(int(_WORK / size), _MOST_TURNS),
    )
    by_pair = list(_split_duels(rules, BY_PAIR, values))
    for value, _, settled in by_pair:
        main.split_worth[value] = settled.high
    bankers = punters = settle(lambda share: progress(0.1 + 0.4 * share))
    tempting = [value for value in values if bankers.moves[SPLIT][:, pairs == value].max() > _TEMPTING]
    apart = list(_split_duels(rules, _sight(rules, tuple(tempting)), tempting))
    if values:
        main.forbid_splits()
        for value, _, settled in apart:
            main.split_worth[value] = settled.low
        punters = settle(lambda share: progress(0.55 + 0.4 * share))
    parts = [(main, punters), *((duel, settled) for _, duel, settled in apart)]
    levels = len(bankers.twists)
    split_twists = [settled.twists.repeat(levels, axis=0) for _, _, settled in by_pair]
    return {
        "splits": np.array(tempting, np.int64),
        "staking": punters.staking,
        "moves": _laid(tree_of(rules, _sight(rules, tuple(tempting))), parts, levels),
        "signals": np.concatenate([main.signals, *(duel.signals for _, duel, _ in by_pair)]),
        "twists": np.concatenate([bankers.twists, *split_twists], axis=1),
        "wins": punters.low > 0,
    }


def _levels(rules: TwentyOneRules) -> Floats | None:
    """[first stake, level]. These chances make a stake in between worth a mixture of the two ends."""
    if len(_stakes(rules)) == 1:
        return None
    least, most = rules.min_stake, rules.max_stake
    stakes = np.arange(most + 1).clip(least)
    low = least * (most - stakes) / (most - least) / stakes
    return np.stack([low, 1 - low], axis=1)


def _sides(rules: TwentyOneRules, found: Arrays) -> tuple[Punter, Reply]:
    sight, bankers_sight = _sight(rules, tuple(found["splits"].tolist())), joined(_sight(rules, ()), BY_PAIR)
    fixed, tree = fixed_twists(rules)[None], tree_of(rules, sight)
    bankings = (
        banking_of(bankers_sight, found["signals"], np.concatenate([fixed, each[:, None]]))
        for each in found["twists"]
    )
    banker = Banker(tuple(bankings), _levels(rules))
    stakes = [rules.max_stake] if rules.stake_first and found["wins"] else _stakes(rules)
    staking = {stake: cards for stake, cards in zip(stakes, found["staking"], strict=True) if cards[1:].any()}
    punter = solved_punter([(tree, moves) for moves in found["moves"]], banker.level, staking, sight)
    made = (stake if stake in staking else next(iter(staking)) for stake in stakes)
    return punter, Reply(
        banker, [owed_by_signal(rules, sticking(punter, tree, stake), sight) for stake in made], 0.0
    )


def _proved(rules: TwentyOneRules, found: Arrays) -> dict[str, Any]:
    """With what each side is sure of, by the other's exact best reply."""
    punter, bankers_side = _sides(rules, found)
    banker, reply = bankers_side.banker, best_reply(rules, punter)
    low = value_of(rules, punter, reply.banker).mean - reply.shortfall
    return {**found, "low": low, "high": best_value(rules, banker).mean}


def _found(rules: TwentyOneRules, progress: Progress | None) -> Arrays:
    notes.info(
        "Solving the equilibrium for these rules. That takes up to a minute, and is kept for next time."
    )
    return _proved(rules, _solve(rules, progress or (lambda share: None)))


def equilibrium(rules: TwentyOneRules, progress: Progress | None = None) -> Equilibrium:
    """The equilibrium of a round from a fresh shuffle."""
    assert not rules.banker_shows
    rules = rules.for_one_round().model_copy(update={"banker_sticks": 17, "banker_twists_soft": False})
    with _solving:
        if (known := _solved.get(rules)) is None:
            found = stored("equilibrium", rules, partial(_found, rules, progress))
            known = Equilibrium(*_sides(rules, found), float(found["low"]), float(found["high"]))
            _solved[rules] = known
            for old in list(_solved)[:-_KEPT]:
                del _solved[old]
    return known
