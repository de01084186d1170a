"""Ways to play the tree: how often they meet each hand, what they return, and which is best.

A hand's *return* is what comes back to the punter, less what he has yet to add to the stake, times the hand's
chance. A bust returns nothing, so the tree need not hold one. Where the banker's pontoon takes original bets
only, what it gives back of a bust is added as the card is drawn.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.round.graph import MOVE, NOWHERE, PAIR, PAIRED, STAKED, STANDING, Graph
from cardsim.games.twenty_one.round.settlement import owes_first_stake, suits, winnings
from cardsim.games.twenty_one.round.signals import BLIND, Sight, joined
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.chances import AGAIN, ONCE, Banker, Chances, Problem, chances_of
from cardsim.games.twenty_one.solver.hands import (
    DRAWS,
    KINDS,
    PAIRING,
    Bools,
    SecondCards,
    Tree,
    counterparts,
    second_cards,
    tree_of,
)
from cardsim.games.twenty_one.standings import BUST, RESCUED, SIX_SEVEN_EIGHT, STAKES, STANDINGS, SURRENDERED
from cardsim.games.twenty_one.views import BUY, BUY_MAX, MOVES, SPLIT, STICK, SURRENDER, TWIST

# Forward: which hands a way to play reaches, and how often

Moves = Ints | Floats  # [hand, banker]: the move made; or [move, hand, banker]: the chance of each


class Made(NamedTuple):
    """Moves that are made, with the orders of cards that lead to each."""

    move: Ints
    hand: Ints
    banker: Ints
    orders: Floats


def chance_of(moves: Moves, move: int, hands: Ints | slice) -> Floats:
    """[hand, banker]: the chance that some hands make a move."""
    return np.asarray(moves[move, hands] if moves.ndim == 3 else moves[hands] == move, np.float64)


def made(moves: Moves, reach: Floats, hands: slice) -> Made:
    """The moves of those of some hands that are reached."""
    if moves.ndim == 3:
        move, hand, banker = np.nonzero(reach[hands] * moves[:, hands])
        hand += hands.start
        return Made(move, hand, banker, reach[hand, banker] * moves[move, hand, banker])
    hand, banker = np.nonzero(reach[hands])
    hand += hands.start
    return Made(moves[hand, banker].astype(np.int64), hand, banker, reach[hand, banker])


def resplits(tree: Tree, moves: Moves) -> Bools:
    """[value, banker]: whether these moves split a pair again."""
    again = np.zeros((11, moves.shape[-1]), bool)
    with_room = (tree.deals.origin > 0) & (tree.deals.second == PAIRED)
    again[tree.deals.first[with_room]] = chance_of(moves, SPLIT, tree.roots[with_room]) > 0
    return again & tree.can_resplit


@dataclass(frozen=True)
class Flow:
    """A tree in which it is settled which pairs are split again, since that changes what is gone."""

    tree: Tree
    again: Bools  # [value, banker]

    @cached_property
    def dealt(self) -> Floats:
        """[deal, banker]: how much each counts. A split hand that pairs is played only if it is not split."""
        deals = self.tree.deals
        has_room = ~self.again[deals.first] & (self.tree.most_hands > 2)
        is_played = (deals.origin % KINDS != PAIRING)[:, None] | (
            has_room == (deals.second == PAIRED)[:, None]
        )
        return np.where(is_played, deals.share[:, None], 0)

    def by_first_card(self, amounts: Floats, split: bool) -> Floats:
        """[value, banker]: the total of amounts by deal, over split hands or over the others."""
        deals = self.tree.deals
        belongs = (deals.first == np.arange(11)[:, None]) & ((deals.origin > 0) == split)
        total: Floats = belongs @ (self.dealt * amounts)
        return total

    def starts(self, moves: Moves, stakes: Floats | Ints) -> Floats:
        """[deal, banker]: `dealt`, times the stake, for the deals that these moves lead to."""
        tree = self.tree
        splitting = self.by_first_card(chance_of(moves, SPLIT, tree.roots), split=False)[tree.deals.first]
        starts: Floats = self.dealt * np.where(tree.deals.origin[:, None] > 0, splitting, 1)
        return starts * stakes[tree.deals.first, None]

    def reach(self, moves: Moves, stakes: Floats | Ints) -> Floats:
        """[hand, banker]: the orders of cards by which these moves reach each hand, each times its stake."""
        reach = np.zeros(moves.shape[-2:])
        np.add.at(reach, self.tree.roots, self.starts(moves, stakes))
        return self.onward(reach, moves)

    def onward(self, reach: Floats, moves: Moves) -> Floats:
        """Carry some orders of cards forward, to every hand that these moves lead to."""
        tree, bankers = self.tree, moves.shape[-1]
        for layer in tree.layers[:-1]:
            move, hand, banker, orders = made(moves, reach, layer)
            draws = (move >= TWIST) & (move <= BUY_MAX)
            places = tree.children[move[draws] - TWIST, :, hand[draws]] * bankers + banker[draws, None]
            np.add.at(reach.reshape(-1), places.ravel(), orders[draws].repeat(10))
        reach[0] = 0
        return reach


def reach_of(tree: Tree, moves: Moves, stakes: Floats | Ints) -> Floats:
    """`Flow.reach`, where pairs are split again just as these moves have it."""
    return Flow(tree, resplits(tree, moves)).reach(moves, stakes)


# Backward, from the last card to the first: what each hand returns

TIE = 1e-12  # moves that differ by less are equal but for rounding, and the plainest is made


class Play(NamedTuple):
    """A way to play every hand."""

    moves: Ints  # [hand, banker]
    stakes: Ints  # by the first card's value


class Values(NamedTuple):
    """What hands return."""

    by_move: Floats  # [move, hand, banker], with 0 for a move that is not legal
    moves: Ints  # [hand, banker]: the moves made
    returns: Floats  # [hand, banker], of those moves
    splits: Floats  # [value, banker]: the profit of splitting that pair, times its chance


@dataclass(frozen=True)
class Round(Flow):
    """A round, with its chances."""

    rules: TwentyOneRules
    chances: Chances

    @cached_property
    def joint(self) -> Floats:
        """[row, banker, standing]."""
        tree, row, played = self.tree, self.chances.row, self.chances.played
        if not self.again.any() or (self.again == tree.can_resplit).all():
            return np.asarray(played[AGAIN if self.again.any() else ONCE])
        split = np.zeros(played.shape[1], np.int64)
        split[row] = tree.split
        mixed: Floats = np.where(self.again[split, :, None], played[AGAIN], played[ONCE])
        return mixed

    @cached_property
    def chance(self) -> Floats:
        """[hand, banker]."""
        by_row: Floats = np.einsum("rbs->rb", self.joint)
        return by_row.take(self.chances.row, axis=0)

    @cached_property
    def won(self) -> Floats:
        """[stake, punter's standing, place of the banker's]: the profit on a first stake of one unit."""
        return winnings(self.rules)[:, :, self.chances.standings] / self.rules.scale

    @cached_property
    def split_endings(self) -> dict[SecondCards, Floats]:
        """[value, banker, standing]: the chance of each pair, and of each way that splitting it can go."""
        chances: dict[SecondCards, Floats] = {}
        for most_hands, applies in (2, ~self.again), (max(self.rules.most_hands, 2), self.again):
            for ending, term in second_cards(most_hands).items():
                chance = np.einsum("k,vkbs->vbs", term, self.chances.pairs) * applies[..., None]
                chances[ending] = chances.get(ending, 0) + chance
        return chances

    @cached_property
    def _with_pontoon(self) -> Floats:
        """[hand, banker]: the part of `chance` in which the banker goes on to turn up a pontoon."""
        chance: Floats = self.joint[self.chances.row, :, -1]
        chance[0] = 0
        return chance

    @property
    def pays_once(self) -> bool:
        """Whether that pontoon takes one first stake from all of a split's hands together."""
        return self.rules.stakes_taken == "one first stake"

    @cached_property
    def owes(self) -> Bools:
        """By standing: whether it is among those hands. Any other has been settled by then."""
        return owes_first_stake(self.rules)

    def _settled(self, standing: Ints | int) -> Floats:
        """That chance, for the split hands that are settled by then if they end so."""
        chance: Floats = self._with_pontoon * (~self.owes[standing] & (self.tree.split > 0))[:, None]
        return chance

    def _busting(self, move: int, hands: Ints) -> Floats:
        """[hand, banker]: the part of that chance in which the next card busts."""
        chance, children = self._with_pontoon, self.tree.children[move - TWIST].take(hands, axis=1)
        busts: Floats = chance[hands] - chance.take(children, axis=0).sum(0)
        return busts

    def _back_if_bust(self, move: int, hands: Ints) -> Floats:
        """All but a first stake, if a bust owes only that. Otherwise a split hand has its charge too."""
        tree = self.tree
        back = (
            tree.fact(STAKED)[hands] + tree.prices[move, hands] - 1
            if self.owes[BUST]
            else -1 * (tree.split[hands] > 0)
        )
        returned: Floats = self._busting(move, hands) * back[:, None]
        return returned

    def _given_back_to_splits(self, moves: Ints) -> Floats:
        """[value, banker], where a split pays once.

        Every split hand has been charged a first stake for his pontoon. The split owes only one, and none if
        all its hands are settled by then. For that last chance the hands are taken as independent.
        """
        tree = self.tree
        settled = np.where(moves == SURRENDER, self._settled(RESCUED), self._settled(tree.fact(STANDING)))
        for layer in reversed(tree.layers):
            for move in DRAWS:
                drawn = settled.take(tree.children[move - TWIST, :, layer], axis=0).sum(axis=0)
                if not self.owes[BUST]:
                    drawn += self._busting(move, np.arange(layer.start, layer.stop))
                settled[layer] = np.where(moves[layer] == move, drawn, settled[layer])
        pairs = (tree.deals.origin % KINDS == PAIRING)[:, None]
        free, hands = (
            np.array([self.by_first_card(each[tree.roots] * kind, split=True) for kind in (~pairs, pairs)])
            for each in (settled, self._with_pontoon)
        )
        unpaired, paired = free / np.where(hands > 0, hands, 1)
        owed = sum(
            chance[..., -1] * (1 - unpaired**ending.unpaired * paired**ending.paired)
            for ending, chance in self.split_endings.items()
        )
        return np.where(hands.any(axis=0), hands.sum(axis=0) - owed, 0)

    @cached_property
    def _sticking(self) -> Floats:
        tree, row = self.tree, self.chances.row
        stake, standing = tree.fact(STAKED), tree.fact(STANDING)
        # The same cards may stand differently, where an ace that doubled counts only 1.
        alike = (row * STAKES + stake) * STANDINGS + standing
        _, first, place = np.unique(alike, return_index=True, return_inverse=True)
        back = stake[first, None] + self.won[stake[first], standing[first]]
        returns: Floats = np.einsum("rbs,rs->rb", self.joint[row[first]], back)[place]
        if len(bonuses := np.flatnonzero(standing >= SIX_SEVEN_EIGHT)):
            odds = self.won[1, :, 0]  # they win whatever he holds
            returns[bonuses] = (1 + suits(self.rules) @ odds)[standing[bonuses]] * self.chance[bonuses]
        if self.pays_once:
            returns -= self._settled(standing)  # a charge that `_given_back_to_splits` settles
        returns[0] = 0
        return returns

    @cached_property
    def may_surrender(self) -> Bools:
        """[hand, banker]."""
        is_barred = np.arange(1, self.chance.shape[1] + 1) == self.rules.no_surrender_against
        allowed: Bools = self.tree.legal[SURRENDER, :, None] & ~(
            is_barred & (self.tree.fact(STAKED) == 1)[:, None]
        )
        return allowed

    def _surrendering(self) -> Floats:
        """What a hand returns if it gives up.

        To do that before the banker's check saves on his pontoons too.
        """
        tree, returns = self.tree, np.zeros(self.chance.shape)
        hands = np.flatnonzero(tree.legal[SURRENDER])
        stake = tree.fact(STAKED)[hands]
        back = stake[:, None] + self.won[stake, np.where(stake > 1, RESCUED, SURRENDERED)]
        returns[hands] = np.einsum("rbs,rs->rb", self.joint[self.chances.row[hands]], back)
        first = np.flatnonzero(tree.legal[SURRENDER, tree.roots])
        _, once = np.unique(tree.roots[first], return_index=True)
        returns[tree.roots[first[once]]] += self.chances.checked[first[once]] * (
            self.won[1, SURRENDERED, -1] + 1
        )
        if self.pays_once:
            returns[hands] -= self._settled(RESCUED)[hands]
        return returns

    def values(self, moves: Ints | None = None, best_splits: Floats | None = None) -> Values:
        """What hands return under these moves, or the best. A split is worth `best_splits`, if given."""
        tree = self.tree
        by_move = np.zeros((MOVES, *self.chance.shape))
        by_move[STICK] = self._sticking
        if surrenders := tree.legal[SURRENDER].any():
            by_move[SURRENDER] = self._surrendering()
        chosen = np.zeros(self.chance.shape, np.int64) if moves is None else moves
        returns = np.zeros(self.chance.shape)

        def choose(layer: slice, legal: Bools) -> None:
            if moves is None:
                allowed = np.where(legal[:, layer, None], by_move[:, layer], -np.inf)
                if surrenders:
                    allowed[SURRENDER, ~self.may_surrender[layer]] = -np.inf
                best = (allowed >= allowed.max(axis=0) - TIE * np.abs(self.chance[layer])).argmax(axis=0)
                chosen[layer] = best[tree.likeliest_twin[layer] - layer.start]
            returns[layer] = np.take_along_axis(by_move[:, layer], chosen[None, layer], axis=0)[0]

        legal = tree.legal.copy()
        legal[SPLIT] = False
        for layer in reversed(tree.layers):
            for move in DRAWS:
                hands = layer.start + np.flatnonzero(legal[move, layer])
                drawn = returns.take(tree.children[move - TWIST].take(hands, axis=1), axis=0).sum(axis=0)
                if self.pays_once:
                    drawn += self._back_if_bust(move, hands)
                by_move[move, hands] = drawn - tree.prices[move, hands, None] * self.chance[hands]
            choose(layer, legal)
        splits = self.by_first_card(returns[tree.roots] - self.chance[tree.roots], split=True)
        if self.pays_once:
            splits += self._given_back_to_splits(chosen)
        legal[SPLIT] = tree.legal[SPLIT] & (tree.split == 0)
        pairs = np.flatnonzero(legal[SPLIT])
        worth = splits if best_splits is None else best_splits
        by_move[SPLIT, pairs] = worth[tree.fact(PAIR)[pairs]] + self.chance[pairs]
        choose(tree.layers[0], legal)
        return Values(by_move, chosen, returns, splits)

    def first_cards(self, values: Values) -> Floats:
        """By the first card's value: the profit on a unit, times that card's chance."""
        tree = self.tree
        checked = self.chances.checked * self.won[1, tree.fact(STANDING)[tree.roots], -1:]
        profit = values.returns[tree.roots] - self.chance[tree.roots] + checked
        by_value: Floats = self.by_first_card(profit, split=False).sum(axis=1)
        return by_value


# Best play


class Best(NamedTuple):
    """Best play, with what it makes of each pair and of each first card."""

    tree: Tree
    play: Play
    splits: Floats
    first_cards: Floats


def round_of(problem: Problem, moves: Moves) -> Round:
    """The round as these moves make it."""
    chances = chances_of(problem)
    return Round(chances.tree, resplits(chances.tree, moves), problem.rules, chances)


def best_values(rules: TwentyOneRules, chances: Chances) -> tuple[Round, Values]:
    """The best moves, having tried each pair split once and split as often as the rules allow."""
    tree, never = chances.tree, np.zeros((11, chances.played.shape[2]), bool)
    played = Round(tree, never, rules, chances)
    values = played.values()
    if tree.can_resplit.any():
        once = values.splits
        played = Round(tree, never | tree.can_resplit, rules, chances)
        values = played.values()
        played = Round(tree, played.again & (values.splits > once), rules, chances)
        values = played.values()
    with_room = np.flatnonzero((tree.split > 0) & (tree.fact(PAIR) > 0))
    values.moves[with_room] = np.where(played.again[tree.split[with_room]], SPLIT, values.moves[with_room])
    return played, values


def stakes_for(rules: TwentyOneRules, first_cards: Floats) -> Ints:
    """By first card: the most where it wins on average. A stake that comes first must do for every card."""
    worth = np.full_like(first_cards, first_cards.sum()) if rules.stake_first else first_cards
    # A casino's edge is quoted for a flat bet, even where the player has it.
    most = 1 if rules.IS_CASINO else rules.max_stake
    return np.where(worth > 0, most, rules.min_stake)


@lru_cache(maxsize=4)
def best_of(problem: Problem) -> Best:
    """Best play on the exact cards of the hand."""
    played, values = best_values(problem.rules, chances_of(problem))
    first_cards = played.first_cards(values)
    return Best(
        played.tree, Play(values.moves, stakes_for(problem.rules, first_cards)), values.splits, first_cards
    )


def best_against(rules: TwentyOneRules, banker: Banker) -> tuple[list[Best], Ints]:
    """Best play against each of a banker's bankings, and the best stake by first card."""
    bests = [best_of(Problem(rules, banking)) for banking in banker.bankings]
    if banker.levels is None:
        return bests, bests[0].play.stakes
    stakes, levels = np.arange(rules.min_stake, rules.max_stake + 1), banker.levels[rules.min_stake :]
    worth = stakes[:, None] * levels @ np.array([best.first_cards for best in bests])
    if rules.stake_first:
        worth = worth.sum(axis=1, keepdims=True).repeat(11, axis=1)
    # A stake that he meets at random is never better than one of those between which he tosses.
    is_met_one_way = levels.max(axis=1, keepdims=True) == 1
    return bests, stakes[np.where(is_met_one_way, worth, -np.inf).argmax(axis=0)]


# A punter's strategy, in a form that can be laid over any tree


@dataclass(frozen=True, eq=False)
class Punter:
    """`moves(tree, first stake)` needs a tree that sees at least `sight`."""

    staking: Mapping[int, Floats]  # by first stake: its chance on each first card
    moves: Callable[[Tree, int], Moves]
    sight: Sight = BLIND
    insures: Ints | None = None  # [first card, second card]


def staking_of(stakes: Ints) -> dict[int, Floats]:
    """`Punter.staking`, from the stake on each first card."""
    return {stake: 1.0 * (stakes == stake) for stake in sorted(set(stakes[1:].tolist()))}


def follow(plan: Graph, bankers: range, tree: Tree) -> Ints:
    """The moves of a tabulated strategy. A hand that it never reaches sticks."""
    at = np.full((len(tree.state), len(bankers)), NOWHERE)
    at[tree.roots] = np.transpose([tree.deals.places(plan, banker) for banker in bankers])
    moves = np.zeros_like(at)
    for layer in tree.layers:
        made, standing = plan.nodes[at[layer], MOVE].clip(STICK), plan.nodes[at[layer], STANDING]
        made[(standing == SURRENDERED) | (standing == RESCUED)] = SURRENDER
        moves[layer] = made = np.where((made == BUY_MAX) & ~tree.legal[BUY_MAX, layer, None], BUY, made)
        hand, banker = np.nonzero((made >= TWIST) & (made <= BUY_MAX))
        hand += layer.start
        children = tree.children[moves[hand, banker] - TWIST, :, hand]
        at[children, banker[:, None]] = plan.nodes[at[hand, banker], 1:PAIRED]
    return moves


def _moved(
    solved: Sequence[tuple[Tree, Moves]], level: Callable[[int], int], tree: Tree, stake: int
) -> Moves:
    own, moves = solved[level(stake)]
    return moves if own is tree else moves.take(counterparts(tree, own), axis=-2)


def solved_punter(
    solved: Sequence[tuple[Tree, Moves]],
    level: Callable[[int], int],
    staking: Mapping[int, Floats],
    sight: Sight,
) -> Punter:
    """One whose moves were worked out on trees of their own. `level(first stake)` says which to play."""
    return Punter(staking, partial(_moved, solved, level), sight)


def best_punter(rules: TwentyOneRules, banker: Banker) -> Punter:
    """The best reply to a banker."""
    bests, stakes = best_against(rules, banker)
    sight = joined(*(banking.sight for banking in banker.bankings if banking))
    return solved_punter(
        [(best.tree, best.play.moves) for best in bests], banker.level, staking_of(stakes), sight
    )


def punter_by(problem: Problem, play: Play) -> Punter:
    """One who plays by a table over a problem's tree."""
    sight = problem.whole_sight
    return solved_punter(
        [(tree_of(problem.rules, sight), play.moves)], lambda stake: 0, staking_of(play.stakes), sight
    )
